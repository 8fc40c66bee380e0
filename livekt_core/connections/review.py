"""A question as Moodle shows it in the review of an attempt. Its HTML is only ever read as text."""

import re
from pathlib import PurePosixPath
from typing import NamedTuple
from urllib.parse import unquote

from selectolax.lexbor import LexborHTMLParser, LexborNode

_UNSEEN = (
    "script, style, .accesshide, .sr-only, .visually-hidden, .answernumber, .feedbackspan, "
    ".specificfeedback, .MathJax_Preview"
)
_BLOCKS = "p, div, br, li, td, th, h1, h2, h3, h4, h5, h6"
_TYPED = "input[type=text], textarea, [role=textbox], select"
# Its address has the attempt and the slot, and then the question's own number.
_FILE = re.compile(r"/question/questiontext/\d+/\d+/(\d+)/([^\"'?<>\s]+)")
_QUOTES = "'\"“”„‘’«»"


class Shown(NamedTuple):
    """`options` are sorted, since Moodle shuffles them. What is unknown is empty.

    `media` tells apart questions with the same words, and other pictures or recordings.
    """

    wording: str
    options: list[str]
    response: str
    key: str
    media: str


def plain_text(html: str) -> str:
    return _text(_parsed(html).body)


def read_question(html: str) -> Shown:
    files = dict.fromkeys(_FILE.findall(html))
    media = " ".join(f"[{question}/{unquote(name)}]" for question, name in files)
    page = _parsed(html)
    chosen = {}
    for box in page.css(".formulation input[type=radio], .formulation input[type=checkbox]"):
        if (option := _text(box.parent)) and box.attributes.get("value") != "-1":  # "Clear"
            chosen[option] = "checked" in box.attributes
    options = sorted(chosen)
    fields = [field for part in page.css(".formulation") for field in part.css(_TYPED)]
    given = [one for one in options if chosen[one]] + list(map(_entered, fields))
    if page.css_first(".que.match"):  # its rows are shuffled
        given = sorted(
            _text(it.css_first(".text")) + " → " + _entered(it) for it in page.css("tr:has(select)")
        )
    for field in fields:
        field.replace_with(" ___ ")
    # A cloze question has no text apart from its gaps.
    if not (stem := page.css_first(".qtext")) and (stem := page.css_first(".formulation")):
        for choices in stem.css(".answer"):
            choices.replace_with(" ___ ")
    key = _key(_text(page.css_first(".rightanswer")), options)
    return Shown(_text(stem), options, "; ".join(filter(None, given)), key, media)


def _parsed(html: str) -> LexborHTMLParser:
    """With what a reader would see written out, so that 3² is not 32."""
    page = LexborHTMLParser(html)
    for node in reversed(page.css(_UNSEEN)):
        node.decompose()
    for image in page.css("img:not(.icon)"):
        source = PurePosixPath(unquote((image.attributes.get("src") or "").partition("?")[0]))
        image.replace_with(f" [{image.attributes.get('alt') or source.name[-40:]}] ")
    for selector, sign in (("sup", "^"), ("sub", "_"), (_BLOCKS, " ")):
        for node in page.css(selector):
            node.insert_before(sign)
    for node in page.css(_BLOCKS):
        node.insert_after(" ")
    return page


def _text(node: LexborNode | None) -> str:
    return " ".join(node.text().split()) if node else ""


def _entered(field: LexborNode) -> str:
    if field.tag == "input":
        return " ".join((field.attributes.get("value") or "").split())
    if field.css_first("option"):
        return _text(
            field.css_first('option[selected]:not([value=""]):not([value="0"]:first-child)')
        )
    return _text(field)


def _key(sentence: str, options: list[str]) -> str:
    """From "The correct answers are: 2/4, 3/6" or "… is 'False'.", in any language."""
    _, *after_colon = re.split("[:：]", sentence, maxsplit=1)
    said = "".join(after_colon).strip()
    if not options or said in options:
        return said
    listed = [one for one in options if f", {one}, " in f", {said}, "]
    quoted = [
        it for it in options if re.search(f"[{_QUOTES}] ?{re.escape(it)} ?[{_QUOTES}]", sentence)
    ]
    return "; ".join(listed or quoted)
