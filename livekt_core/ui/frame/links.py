"""The pages, and ways to reach them. A page's name is that of its file in pages/."""

from pathlib import Path
from typing import NoReturn

import streamlit as st

from livekt_core.paths import APP_ROOT

HOME = "class_view"
TEACHING = {
    "quiz": ("This quiz", "fact_check"),
    "class_view": ("Class", "groups"),
    "pupil": ("Pupil", "person"),
    "neighbours": ("Neighbours", "hub"),
    "topics": ("Topics", "grid_view"),
    "lesson": ("Next lesson", "co_present"),
    "live": ("Live", "sensors"),
}
HOUSEKEEPING = {
    "add_results": ("Add results", "upload_file"),
    "moodle": ("Moodle", "sync"),
    "manage_class": ("Manage class", "edit_note"),
    "backup": ("Backup", "backup"),
}
ASIDE = {  # reached from other pages
    "classes": ("All classes", "dashboard"),
    "trust": ("Can I trust it?", "verified"),
    "model": ("Model and context", "tune"),
}
PAGES = TEACHING | HOUSEKEEPING | ASIDE


def file(page: str) -> Path:
    return APP_ROOT / "pages" / f"{page}.py"


def link(page: str, label: str | None = None, icon: str | None = None) -> None:
    """`label` is Markdown. It and the `icon` are the page's own by default."""
    title, own_icon = PAGES[page]
    st.page_link(file(page), label=label or title, icon=f":material/{icon or own_icon}:")


def go(page: str) -> NoReturn:
    st.switch_page(file(page))
