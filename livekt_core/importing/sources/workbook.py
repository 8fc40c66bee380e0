"""XLSX, XLS and ODS, read in a process of their own.

Calamine lays a sheet out as a full rectangle before anything can ask its size, so one cell in
the far corner of a tiny file makes it request gigabytes, and a failed request aborts the process.
A child can be watched and stopped, and it takes nothing down with it.
"""

import io
import json
import subprocess
import sys
import time
import zipfile
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path

from livekt_core.errors import LogError
from livekt_core.importing import limits
from livekt_core.importing.sources.sheet import Sheet

_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_UNPACKER = Path(__file__).with_name("unpacker.py")
_BASE_MEMORY = 150 * limits.MEGABYTE
_MEMORY_PER_UNPACKED_BYTE = 8
_WATCH_SECONDS = 0.01

_DAMAGED = (
    "The workbook cannot be opened: it is damaged, has a password, or is another kind of file. "
    "Open it in a spreadsheet program and save it again as XLSX or CSV."
)
_SPRAWLING = (
    f"The workbook spans more than the limit of {limits.MAX_WORKBOOK_CELLS:,} cells, or is "
    "damaged. A stray cell far from the table is enough: copy just the table to a new workbook."
)


def is_workbook(content: bytes) -> bool:
    return content.startswith((_ZIP, _OLD_EXCEL))


def read_workbook(content: bytes) -> list[Sheet]:
    size = _unpacked_size(content)
    limits.check_bytes(size, limits.MAX_UNPACKED_BYTES, "once unpacked")
    reply = _unpack(content, memory=_BASE_MEMORY + _MEMORY_PER_UNPACKED_BYTE * size)
    if reply is None:
        raise LogError(_SPRAWLING)
    if (sheets := json.loads(reply)) is None:
        raise LogError(_DAMAGED)
    return [Sheet.of(name, rows) for name, rows in sheets.items()]


def _unpacked_size(content: bytes) -> int:
    if not content.startswith(_ZIP):
        return len(content)
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            return sum(member.file_size for member in archive.infolist())
    except (zipfile.BadZipFile, NotImplementedError, ValueError) as error:
        raise LogError(_DAMAGED) from error


def _unpack(content: bytes, memory: int) -> bytes | None:
    """What the unpacker writes, or None if it ran past a limit."""
    import psutil

    command = [sys.executable, "-P", str(_UNPACKER), str(limits.MAX_WORKBOOK_CELLS)]
    deadline = time.monotonic() + limits.MAX_WORKBOOK_SECONDS
    pipe = subprocess.PIPE
    with (
        subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL) as child,
        ThreadPoolExecutor(1) as pool,
    ):
        reply = pool.submit(child.communicate, content)
        while not wait([reply], _WATCH_SECONDS).done:
            try:
                # On Windows, a virtual environment's Python is a launcher with a child of its own.
                process = psutil.Process(child.pid)
                family = [process, *process.children()]
                used = sum(member.memory_info().rss for member in family)
            except psutil.Error:  # it has just finished
                used = 0
            if used > memory or time.monotonic() > deadline:
                child.kill()
        return reply.result()[0] if child.returncode == 0 else None
