"""The sites that a teacher is connected to. A token is in memory, or in the system's keyring."""

from collections.abc import Collection
from contextlib import suppress

import keyring
from keyring.errors import KeyringError

from livekt_core.connections.moodle import DEAD_TOKEN, Moodle, site_of
from livekt_core.errors import MoodleError

_SERVICE = "LiveKT Moodle"


class Connections:
    """By site. The keyring is asked once for each, since it may put up a prompt.

    A school's server may reach `only` certain sites, and its keyring is no teacher's own.
    """

    def __init__(self, only: Collection[str] | None = None) -> None:
        self.only = only
        self._known: dict[str, Moodle | None] = {}

    def sites(self) -> list[str]:
        return [site for site, moodle in self._known.items() if moodle]

    def get(self, site: str) -> Moodle | None:
        if site not in self._known and self.only is None:
            token = None
            with suppress(KeyringError):
                token = keyring.get_password(_SERVICE, site)
            self._known[site] = Moodle(site, token) if token else None
        return self._known.get(site)

    def need(self, site: str) -> Moodle:
        if moodle := self.get(site):
            return moodle
        raise MoodleError(f"You are not connected to {site}. Connect again.", DEAD_TOKEN)

    def connect(
        self, address: str, token: str = "", user_name: str = "", password: str = ""
    ) -> Moodle:
        """The site must answer, so that a mistyped token replaces no good one."""
        site = site_of(address)
        if self.only is not None and site not in self.only:
            raise MoodleError(
                f"This server may not connect to {site}. Ask your IT lead to list it."
            )
        moodle = Moodle(site, token) if token else Moodle.sign_in(site, user_name, password)
        if moodle.about:
            self.forget(site)
            self._known[site] = moodle
        return moodle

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
        if self.only is None:
            with suppress(KeyringError):
                keyring.delete_password(_SERVICE, site)
