"""Saved classes, in one SQLite file in the user's data folder."""

from livekt_core.store.database import StoreError
from livekt_core.store.records import (
    FileOutcome,
    FlagMark,
    ImportSummary,
    MergedStudent,
    PastImport,
    SavedClass,
)
from livekt_core.store.store import Store

__all__ = [
    "FileOutcome",
    "FlagMark",
    "ImportSummary",
    "MergedStudent",
    "PastImport",
    "SavedClass",
    "Store",
    "StoreError",
]
