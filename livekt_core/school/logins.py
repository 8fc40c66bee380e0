"""Who is signed in. It is kept here and not in the cookie, so that it can be ended."""

import logging
import secrets
import time
from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import Path
from typing import Any

from livekt_core.errors import LiveKTError
from livekt_core.school.limits import Usage
from livekt_core.school.settings import read_settings
from livekt_core.school.teachers import Teacher, admit

LOG = logging.getLogger("livekt")


@dataclass(eq=False)
class Login:
    """One browser's. `id` is a digest of its cookie, and `granted` what its own pages were sent."""

    id: str
    teacher: Teacher
    expires_at: float
    granted: set[str] = field(default_factory=set)


class School:
    """The list of teachers is read again whenever its file changes. The rest needs a restart."""

    def __init__(self, path: Path, clock: Callable[[], float] = time.time) -> None:
        self.path, self.settings, self.problem = path, read_settings(path), ""
        if not self.settings.teachers:
            raise LiveKTError(f"{path} lists no teachers. Add their e-mail addresses.")
        self.usage: defaultdict[Path, Usage] = defaultdict(Usage)  # by teacher's folder
        self._listed, self._stamp, self._clock = self.settings.teachers, self._file_stamp(), clock
        self._logins: dict[str, Login] = {}

    @property
    def listed(self) -> frozenset[str]:
        if (stamp := self._file_stamp()) != self._stamp:
            self._stamp = stamp
            try:
                self._listed, self.problem = read_settings(self.path).teachers, ""
                LOG.info("The list now has %d teachers.", len(self._listed))
            except LiveKTError as error:
                self.problem = "The settings file cannot be read, so its last list still holds."
                LOG.error("%s %s", self.problem, error)
        return self._listed

    def sign_in(self, claims: Mapping[str, Any]) -> str:
        """Gives the cookie."""
        teacher, cookie = admit(self.settings.data, self.listed, claims), secrets.token_urlsafe(32)
        login = Login(id_of(cookie), teacher, self._clock() + 3600 * self.settings.hours_signed_in)
        self._logins[login.id] = login
        LOG.info("%s signed in.", teacher.listed_as)
        return cookie

    def sign_out(self, login: Login) -> None:
        if self._logins.pop(login.id, None):
            LOG.info("%s is signed out.", login.teacher.listed_as)

    def login(self, login_id: str) -> Login | None:
        """None once it has ended, for whatever reason. It never comes back."""
        if not (login := self._logins.get(login_id)):
            return None
        is_teacher = login.teacher.listed_as in self.listed and login.teacher.folder.is_dir()
        if is_teacher and self._clock() < login.expires_at:
            return login
        self.sign_out(login)
        return None

    def signed_in(self) -> set[Teacher]:
        return {login.teacher for one in list(self._logins) if (login := self.login(one))}

    def _file_stamp(self) -> object:
        try:
            status = self.path.stat()
        except OSError:
            return None
        return status.st_mtime_ns, status.st_size, status.st_ino


def id_of(cookie: str) -> str:
    return sha256(cookie.encode()).hexdigest()
