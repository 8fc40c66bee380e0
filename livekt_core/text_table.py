"""Tables for the command line."""

from collections.abc import Mapping, Sequence


def text_table(columns: Mapping[str, Sequence[str]]) -> str:
    """Cells by heading, as Markdown whose columns line up in a terminal."""
    padded = []
    for heading, cells in columns.items():
        width = max(map(len, [heading, *cells]))
        padded.append([cell.ljust(width) for cell in [heading, "-" * width, *cells]])
    return "\n".join(f"| {' | '.join(row)} |" for row in zip(*padded, strict=True))
