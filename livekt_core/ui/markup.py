"""HTML from the files in templates/. Jinja escapes every value, so users' text stays text."""

import streamlit as st
from jinja2 import Environment, PackageLoader, StrictUndefined

from livekt_core.insights import wording
from livekt_core.log import split_skills

_TEMPLATES = Environment(
    loader=PackageLoader("livekt_core.ui"), autoescape=True, undefined=StrictUndefined
)
_TEMPLATES.filters.update(
    chance=wording.chance,
    counted=wording.counted,
    listed=wording.listed,
    percent="{:.0%}".format,
    response=wording.response,
    skills=split_skills,
    tail=wording.tail,
)


def render(template: str, **values: object) -> str:
    return _TEMPLATES.get_template(f"{template}.html").render(values)


def show(macro: str, *arguments: object, **named: object) -> None:
    """Draw a macro, named as "file.macro"."""
    file, name = macro.split(".")
    draw = getattr(_TEMPLATES.get_template(f"{file}.html").module, name)
    st.html(f'<div class="kt">{draw(*arguments, **named)}</div>')
