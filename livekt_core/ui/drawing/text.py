"""Keeps what users typed as text, wherever Streamlit or Plotly would read it as markup."""

import html
import re

_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")
# After unescaping, Streamlit still makes links, emoji and arrows of plain text. An empty
# directive, which shows nothing, keeps the two halves of each such pattern apart.
_JOINS = re.compile(r"(?<=\\[:@<>~-])(?=\S)|(?<=www\\\.)", re.IGNORECASE)
_NOTHING = ":red[]"


def markdown(text: object) -> str:
    """`text` on one line, for labels, headings, captions and alerts."""
    escaped = _PUNCTUATION.sub(r"\\\g<0>", " ".join(str(text).split()))
    return _JOINS.sub(_NOTHING, escaped)


def plotly(text: object) -> str:
    """`text` for a chart's ticks and hovers."""
    return html.escape(str(text), quote=False)
