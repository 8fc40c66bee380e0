"""Finding a file's questions among those that a class has."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Self

from livekt_core.gradebook.book import Gradebook
from livekt_core.gradebook.catalogue import Catalogue
from livekt_core.gradebook.entries import Asked, PlacedFile
from livekt_core.text import fold


class Lookup:
    """By the tool's id, or else by a label or full name, of the `known` questions."""

    def __init__(self, catalogue: Catalogue, known: Iterable[Asked]) -> None:
        self._by_id: dict[str, str] = {}
        self._exact: dict[str, str] = {}
        for one in known:
            self._by_id[one.tool_id or one.question] = one.question
            self._exact[one.label] = self._exact[catalogue.full_name(one.question)] = one.question
        self._folded = {fold(label): question for label, question in self._exact.items()}

    @classmethod
    def of_class(cls, book: Gradebook) -> Self:
        """For labels that are ids in their own right, which a quiz's bare "Q1" is not."""
        catalogue = book.catalogue
        tool_ids = {
            one.question: one.tool_id for it in book.files for one in it.asked if one.tool_id
        }
        known = (
            Asked(catalogue.full_name(one), tool_id=tool_ids.get(one, ""), question=one)
            for one in catalogue.questions
        )
        return cls(catalogue, known)

    def all_of(self, asked: Sequence[Asked]) -> dict[str, str]:
        """Identities by label. Two labels of a file are two questions, however alike."""
        found = {
            one.label: question
            for one in asked
            if (question := self._by_id.get(one.tool_id) or self._exact.get(one.label))
        }
        taken = set(found.values())
        for one in asked:
            question = None if one.label in found else self._folded.get(fold(one.label))
            if question and question not in taken:
                found[one.label] = question
                taken.add(question)
        return found


def asking(file: PlacedFile, questions: Mapping[str, str]) -> PlacedFile:
    """`file` with the class's identity for some of its labels."""
    asked = [one._replace(question=questions.get(one.label, "")) for one in file.asked]
    return replace(file, asked=asked)
