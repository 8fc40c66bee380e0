"""The sites that a teacher is connected to. A token is in memory, or in the system's keyring."""

from contextlib import suppress

import keyring
from keyring.errors import KeyringError

from livekt_core.connections.moodle import DEAD_TOKEN, Moodle
from livekt_core.errors import MoodleError

_SERVICE = "LiveKT Moodle"


class Connections:
    """By site. The keyring is asked once for each, since it may put up a prompt."""

    def __init__(self) -> None:
        self._known: dict[str, Moodle | None] = {}

    def sites(self) -> list[str]:
        return [site for site, moodle in self._known.items() if moodle]

    def get(self, site: str) -> Moodle | None:
        if site not in self._known:
            token = None
            with suppress(KeyringError):
                token = keyring.get_password(_SERVICE, site)
            self._known[site] = Moodle(site, token) if token else None
        return self._known[site]

    def need(self, site: str) -> Moodle:
        if moodle := self.get(site):
            return moodle
        raise MoodleError(f"You are not connected to {site}. Connect again.", DEAD_TOKEN)

    def add(self, moodle: Moodle) -> None:
        """It must have answered, so that a mistyped token replaces no good one."""
        if moodle.about:
            self.forget(moodle.site)
            self._known[moodle.site] = moodle

    def remember(self, moodle: Moodle) -> None:
        try:
            keyring.set_password(_SERVICE, moodle.site, moodle.token)
        except KeyringError:
            raise MoodleError(
                "This computer has no keyring that LiveKT can use, so the connection lasts only "
                "until LiveKT stops."
            ) from None

    def forget(self, site: str) -> None:
        self._known[site] = None
        with suppress(KeyringError):
            keyring.delete_password(_SERVICE, site)
