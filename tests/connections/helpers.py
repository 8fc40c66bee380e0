from livekt_core.connections import syncing
from livekt_core.connections.moodle import Moodle
from livekt_core.records import Link
from livekt_core.store import Store
from tests.connections.stand_in import COURSE

MONDAY = 1_772_442_000  # 9 in the morning


def sync(site, class_id=None, group=0):
    store, link = Store(), Link(site.url, COURSE, group)
    class_id = class_id or store.create_class("8A").id
    changes = syncing.changes(Moodle(site.url, site.token), link, store.fetched(class_id))
    return class_id, store.add(class_id, changes.files, link=link)


def marks(class_id):
    """By name, each pupil's marks in order."""
    log = Store().load(class_id)
    by_name = (
        log.answers["correct"].astype(str).groupby(log.answers["student"].map(log.roster["name"]))
    )
    return by_name.agg("".join).to_dict()
