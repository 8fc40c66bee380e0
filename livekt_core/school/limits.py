"""What one teacher may ask of a server that others share."""

import threading
import time
from collections import deque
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
    _uploads: deque[tuple[float, int]] = field(default_factory=deque)

    def may_upload(self, size: int) -> bool:
        """If so, it counts from now on."""
        now = time.monotonic()
        while self._uploads and now - self._uploads[0][0] > 60 * UPLOAD_MINUTES:
            self._uploads.popleft()
        if size + sum(its for _, its in self._uploads) > UPLOAD_MEGABYTES * 2**20:
            return False
        self._uploads.append((now, size))
        return True
