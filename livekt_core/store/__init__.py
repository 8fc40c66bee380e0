"""Saved classes, in one SQLite file in the user's data folder."""

from livekt_core.gradebook.entries import FlagMark
from livekt_core.store.errors import StoreError
from livekt_core.store.records import ImportSummary, MergedStudent, PastImport, SavedClass
from livekt_core.store.store import Store

__all__ = [
    "FlagMark",
    "ImportSummary",
    "MergedStudent",
    "PastImport",
    "SavedClass",
    "Store",
    "StoreError",
]
