"""Which saved class each file is for, so that 8B's quiz does not land in 9C."""

from collections.abc import Sequence

from livekt_core.gradebook.sorting import into_classes
from livekt_core.records import Imported
from livekt_core.store.records import SavedClass
from livekt_core.store.store import Store
from livekt_core.text import plain_words

FIRST_NEW = -1  # a destination is a saved class's id, or from here down a class to be made
UNDECIDED = 0


def destinations(
    store: Store, classes: Sequence[SavedClass], files: Sequence[Imported], open_id: int | None
) -> list[int]:
    """An empty class that is open takes the first files that fit no other."""
    fits = store.fits(files)
    homes: dict[Imported, int] = {}
    for place, file in enumerate(files):
        fitting = {it: its[place] for it, its in fits.items() if its[place].is_possible}
        title = set(plain_words(file.file_name))
        named = {one.id for one in classes if set(plain_words(one.name)) <= title}
        ranks = {
            it: (its.is_sure or it in named, round(its.share, 1), it in named, it == open_id)
            for it, its in fitting.items()
        }
        if ranks:
            best = [it for it, rank in ranks.items() if rank == max(ranks.values())]
            homes[file] = best[0] if len(best) == 1 and ranks[best[0]][0] else UNDECIDED
    strangers = [file for file in files if file not in homes]
    new = [FIRST_NEW - number for number in range(len(strangers))]
    if open_id in fits and open_id and not store.imports(open_id):
        new.insert(0, open_id)
    homes |= {
        it: new[number] for it, number in zip(strangers, into_classes(strangers), strict=True)
    }
    return [homes[file] for file in files]
