"""Each teacher's own folder. It belongs to an issuer and a subject, since addresses get reused."""

import json
import shutil
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from typing import Any

from livekt_core.errors import LiveKTError
from livekt_core.school import limits
from livekt_core.store import Store

_RECORD = "teacher.json"
_MICROSOFT = "https://login.microsoftonline.com/"


class NotAdmittedError(LiveKTError):
    """The provider knows this person, but the school's list does not."""


@dataclass(frozen=True)
class Teacher:
    """`listed_as` is the entry of the school's list that let them in."""

    folder: Path
    listed_as: str

    @property
    def store(self) -> Store:
        return Store(self.folder / "data", limits.ANSWERS_IN_A_CLASS)

    def remove(self) -> None:
        shutil.rmtree(self.folder)


def teachers_in(data: Path) -> list[Teacher]:
    """Those who have ever signed in."""
    records = data.glob(f"teachers/*/{_RECORD}")
    found = [
        Teacher(one.parent, json.loads(one.read_text("utf-8"))["listed_as"]) for one in records
    ]
    return sorted(found, key=lambda teacher: teacher.listed_as)


def admit(data: Path, listed: Collection[str], claims: Mapping[str, Any]) -> Teacher:
    """`claims` are those of a verified ID token. A first sign-in ties an entry to its subject."""
    identity = {"issuer": claims["iss"], "subject": claims["sub"]}
    folder = data / "teachers" / sha256(json.dumps(identity).encode()).hexdigest()[:32]
    known = teachers_in(data)
    own = [one.listed_as for one in known if one.folder == folder]
    entries = [one for one in (*own, f"sub:{claims['sub']}", _address(claims)) if one in listed]
    if not entries:
        raise NotAdmittedError("This account is not on the school's list of teachers.")
    if any(one.listed_as == entries[0] and one.folder != folder for one in known):
        raise NotAdmittedError("This address has been another account's, whose classes are here.")
    if own != entries[:1]:
        for level in (data, folder.parent, folder):
            level.mkdir(mode=0o700, parents=True, exist_ok=True)
        draft = folder / f"{_RECORD}.new"
        draft.write_text(json.dumps({"listed_as": entries[0], **identity}), "utf-8")
        draft.replace(folder / _RECORD)
    return Teacher(folder, entries[0])


def _address(claims: Mapping[str, Any]) -> str:
    """Only one that the provider vouches for, since a pupil may be able to type any other."""
    if claims["iss"].startswith(_MICROSOFT):  # its `email` is unchecked, and so is a guest's name
        is_member = claims.get("idp", claims["iss"]) == claims["iss"]
        return str(claims.get("preferred_username", "")).lower() * is_member
    return str(claims.get("email", "")).lower() * (claims.get("email_verified") is True)
