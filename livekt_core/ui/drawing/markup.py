"""HTML from the files in templates/. Jinja escapes every value, so users' text stays text."""

from pathlib import Path

import streamlit as st
from jinja2 import Environment, PackageLoader, StrictUndefined

from livekt_core.insights import sentences, wording
from livekt_core.log import split_skills

STYLE = Path(__file__).with_name("style.css")
_TEMPLATES = Environment(
    loader=PackageLoader("livekt_core.ui.drawing"), autoescape=True, undefined=StrictUndefined
)
_TEMPLATES.filters.update(
    about_class=sentences.about_class,
    about_key=sentences.about_key,
    action=sentences.action,
    chance=wording.chance,
    evidence=sentences.evidence,
    extract=lambda key, mapping: mapping[key],
    label=sentences.LABELS.get,
    out_of=sentences.out_of,
    counted=wording.counted,
    listed=wording.listed,
    percent=wording.percent,
    response=wording.response,
    score=sentences.score,
    skills=split_skills,
    tail=wording.tail,
)


def render(template: str, **values: object) -> str:
    return _TEMPLATES.get_template(f"{template}.html").render(
        values, style=STYLE.read_text("utf-8")
    )


def show(macro: str, *arguments: object, **named: object) -> None:
    """Draw a macro, named as "file.macro"."""
    file, name = macro.split(".")
    draw = getattr(_TEMPLATES.get_template(f"{file}.html").module, name)
    st.html(f'<div class="kt">{draw(*arguments, **named)}</div>')
