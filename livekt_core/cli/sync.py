"""Bring every class that came from Moodle up to date."""

import argparse
import sys
from getpass import getpass

from livekt_core.errors import ChoiceNeededError, LiveKTError
from livekt_core.insights import wording
from livekt_core.store import Store


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--remember", action="store_true", help="sign in afresh, and keep the token in the keyring"
    )


def run(arguments: argparse.Namespace) -> None:
    from livekt_core.connections import syncing
    from livekt_core.connections.tokens import Connections

    store, connections, failed = Store(), Connections(), []
    if not (links := store.links()):
        raise LiveKTError("No class comes from Moodle yet. Connect one on the Moodle page.")
    for site in dict.fromkeys(link.site for link in links.values()):
        if arguments.remember or not connections.get(site):
            moodle = connections.connect(site, **_secrets(site))
            if arguments.remember:
                connections.remember(moodle)
    for saved in (one for one in store.sound_classes()[0] if one.id in links):
        link = links[saved.id]
        try:
            changes = syncing.changes(connections.need(link.site), link, store.fetched(saved.id))
            for outcome in store.preview(saved.id, changes.files).files:
                outcome.check_nothing_is_offered()
            summary = store.add(saved.id, changes.files)
        except LiveKTError as error:
            is_open = isinstance(error, ChoiceNeededError)
            cause = "LiveKT has a question. Sync it on the Moodle page." if is_open else error
            print(f"{saved.name}: Nothing was saved. {cause}", file=sys.stderr)
            failed.append(saved.name)
        else:
            said = wording.what_changed(summary.new, summary.updated)
            print(f"{saved.name}: {said} {changes.caveat}".strip())
    if failed:
        raise LiveKTError(f"{wording.listed(failed)} could not be synced.")


def _secrets(site: str) -> dict[str, str]:
    """They are typed or piped, so that they are in no list of processes."""
    if not sys.stdin.isatty():
        if token := sys.stdin.readline().strip():
            return {"token": token}
        raise LiveKTError(f"The keyring has no token for {site}. Run `livekt sync --remember`.")
    if user_name := input(f"User name at {site} (or nothing, to give a token): "):
        return {"user_name": user_name, "password": getpass()}
    return {"token": getpass("Token: ")}
