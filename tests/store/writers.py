"""What the durability tests run in other processes."""

from livekt_core.importing.merging.records import Corrections, Placement
from livekt_core.store import Store


def add_quizzes(folder, class_id, files, prefix, started):
    """One import, with each of `files` as a new quiz."""
    corrections = [Corrections(Placement(f"{prefix} {n}")) for n in range(len(files))]
    started.send(True)
    Store(folder).add(class_id, files, corrections)
