"""Saved classes, in one SQLite file in the user's data folder."""

from livekt_core.gradebook.entries import FlagVerdict
from livekt_core.store.errors import StoreError
from livekt_core.store.records import ImportSummary, MergedStudent, PastImport, SavedClass
from livekt_core.store.store import Store

__all__ = [
    "FlagVerdict",
    "ImportSummary",
    "MergedStudent",
    "PastImport",
    "SavedClass",
    "Store",
    "StoreError",
]
