"""What one teacher may ask of a server that others share."""

import threading
import time
from dataclasses import dataclass, field

ANSWERS_IN_A_CLASS = 300_000
FILE_MEGABYTES = 25
UPLOAD_MEGABYTES, UPLOAD_MINUTES = 200, 10
OPEN_TABS = 12
PAGES_AT_ONCE = 2


@dataclass
class Usage:
    """One teacher's. A page holds one of the `turns` while it is worked out."""

    tabs: int = 0
    turns: threading.Semaphore = field(default_factory=lambda: threading.Semaphore(PAGES_AT_ONCE))
    _uploads: list[tuple[float, int]] = field(default_factory=list)

    @property
    def megabytes_left(self) -> float:
        since = time.monotonic() - 60 * UPLOAD_MINUTES
        self._uploads = [(at, size) for at, size in self._uploads if at > since]
        return UPLOAD_MEGABYTES - sum(size for _, size in self._uploads) / 2**20

    def may_upload(self, size: int) -> bool:
        """If so, it counts from now on."""
        if has_room := size / 2**20 <= self.megabytes_left:
            self._uploads.append((time.monotonic(), size))
        return has_room
