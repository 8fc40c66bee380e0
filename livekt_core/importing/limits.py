"""How much one file may hold. Each limit is checked before the memory for it is spent."""

from livekt_core.errors import LogError

MEGABYTE = 1_000_000

MAX_FILE_BYTES = 100 * MEGABYTE
MAX_LINES = 2_500_000
MAX_COLUMNS = 5_000
MAX_CELLS = 25_000_000
MAX_CELL_CHARACTERS = 131_072  # in a column that is read
MAX_UNPACKED_BYTES = 250 * MEGABYTE
MAX_WORKBOOK_CELLS = 5_000_000
MAX_WORKBOOK_SECONDS = 120


def check(amount: int, limit: int, unit: str) -> None:
    if amount > limit:
        raise over(limit, unit)


def over(limit: int, unit: str) -> LogError:
    return LogError(
        f"The file has more than {limit:,} {unit}, which is the limit. "
        "Delete what is not needed, or split it into smaller files."
    )


def check_bytes(size: int, limit: int, when: str = "") -> None:
    if size > limit:
        raise over(limit // MEGABYTE, f"MB {when}".strip())
