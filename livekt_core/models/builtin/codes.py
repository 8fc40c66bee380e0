"""Turns ids into small numbers, so that the model learns only which ids are equal."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from livekt_core.log import split_skills

UNSEEN = 0  # the code of every id that the log lacks; nothing is ever remembered under it
UNTAGGED = 1  # the skill of a question that has none
MAX_SKILLS = 6  # per answer; further ones are ignored
NO_SKILL = -1  # pads a shorter list of skills

Codes = NDArray[np.int32]


class Steps(NamedTuple):
    """N answers or queries as codes."""

    student: Codes  # (N,)
    question: Codes  # (N,)
    skills: Codes  # (N, MAX_SKILLS)

    def take(self, rows: slice | NDArray[np.intp]) -> "Steps":
        return Steps(*(codes[rows] for codes in self))


class Codebook:
    """Numbers students, questions and skills in order of first appearance."""

    def __init__(self) -> None:
        self.students: dict[str, int] = {}
        self._questions: dict[str, int] = {}
        self._skills = {"": UNTAGGED}

    def encode(self, table: pd.DataFrame, *, learn: bool) -> Steps:
        """Codes for each row. New ids get codes of their own if `learn`, else `UNSEEN`."""

        def code(known: dict[str, int], ids: Iterable[str]) -> list[int]:
            if learn:
                return [known.setdefault(id_, len(known) + 1) for id_ in ids]
            return [known.get(id_, UNSEEN) for id_ in ids]

        def column(name: str, known: dict[str, int]) -> Codes:
            rows, ids = table[name].array.factorize()
            return np.array(code(known, ids.tolist()), np.int32)[rows]

        rows, tags = table["skill"].array.factorize()
        skills = np.full((len(tags), MAX_SKILLS), NO_SKILL, np.int32)
        for row, tag in zip(skills, tags.tolist(), strict=True):
            names = split_skills(tag)[:MAX_SKILLS] or [""]
            row[: len(names)] = code(self._skills, names)
        return Steps(
            column("student", self.students), column("question", self._questions), skills[rows]
        )
