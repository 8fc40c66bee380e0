"""The one file that a school's server is set up with."""

import re
import tomllib
from pathlib import Path
from typing import Annotated
from urllib.parse import urlsplit

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, SecretStr, ValidationError

from livekt_core.connections.moodle import site_of
from livekt_core.errors import LiveKTError, MoodleError

_LOOPBACK = ("127.0.0.1", "localhost")
_ANY_TENANT = ("/common/", "/organizations/", "/consumers/")


def _encrypted(address: str) -> str:
    url = urlsplit(address)
    if not (url.hostname and url.scheme == "https") and not (
        url.scheme == "http" and url.hostname in _LOOPBACK
    ):
        raise ValueError("it must start with https://")
    return address


def _origin(address: str) -> str:
    url = urlsplit(address.lower())
    if url.path.strip("/") or url.query or url.username:
        raise ValueError("it must be a host of its own, with no path")
    return f"{url.scheme}://{url.netloc.removesuffix(':443')}"


def _one_tenant(issuer: str) -> str:
    if any(part in f"{issuer}/" for part in _ANY_TENANT):
        raise ValueError("give your school's own tenant id, since anyone can sign in to this one")
    return issuer


def _moodle_site(address: str) -> str:
    try:
        return site_of(address)
    except MoodleError as error:
        raise ValueError(str(error)) from None


def _teacher(entry: str) -> str:
    if entry.startswith("sub:"):
        return entry
    if not re.fullmatch(r"[^@\s,;*]+@[^@\s,;*]+", entry.strip()):
        raise ValueError('each is one e-mail address, or "sub:" and a subject')
    return entry.strip().lower()


class _Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Provider(_Section):
    issuer: Annotated[str, AfterValidator(_encrypted), AfterValidator(_one_tenant)]
    client_id: str = Field(min_length=1)
    client_secret: SecretStr = Field(min_length=1)


class Settings(_Section):
    address: Annotated[str, AfterValidator(_encrypted), AfterValidator(_origin)]
    data: Path
    teachers: frozenset[Annotated[str, AfterValidator(_teacher)]]
    provider: Provider
    moodle_sites: frozenset[Annotated[str, AfterValidator(_moodle_site)]] = frozenset()
    port: int = Field(8501, ge=1, le=65535)
    hours_signed_in: float = Field(10, gt=0, le=24 * 7)

    @property
    def is_encrypted(self) -> bool:
        return self.address.startswith("https:")


def read_settings(path: Path) -> Settings:
    """A relative `data` is taken from the file's own folder."""
    try:
        settings = Settings.model_validate(tomllib.loads(path.read_text("utf-8-sig")))
    except ValidationError as error:
        faults = (
            f"{'.'.join(map(str, one['loc']))}: {one['msg'].removeprefix('Value error, ')}"
            for one in error.errors()
        )
        raise LiveKTError(f"{path} needs putting right.\n  " + "\n  ".join(faults)) from None
    except (OSError, ValueError) as error:
        raise LiveKTError(f"{path} cannot be read: {error}") from None
    return settings.model_copy(update={"data": path.absolute().parent / settings.data.expanduser()})
