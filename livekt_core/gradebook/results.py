"""What a class's files add up to. It is saved too, so that opening a class replays nothing."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from livekt_core.errors import LogError
from livekt_core.gradebook.attempts import (
    Pairs,
    as_shown,
    has_clock_time,
    is_regraded,
    pair_up,
)
from livekt_core.gradebook.entries import ANY_QUIZ, ATTEMPT, Change, PlacedFile
from livekt_core.log import MAX_ANSWERS
from livekt_core.records import WITHDRAWN
from livekt_core.text import fold


class Texts(dict[str, int]):
    """Numbers texts as they are first looked up. The empty one is 0."""

    def __init__(self, texts: Iterable[str] = ("",)) -> None:
        super().__init__((text, number) for number, text in enumerate(texts))

    def __missing__(self, text: str) -> int:
        self[text] = len(self)
        return self[text]

    def numbers(self, texts: Iterable[str]) -> np.ndarray:
        return np.array([self[text] for text in texts], dtype="i4")


@dataclass
class Results:
    """`attempts` are of dtype `ATTEMPT`, in the order added."""

    attempts: np.ndarray = field(default_factory=lambda: np.empty(0, ATTEMPT))
    texts: Texts = field(default_factory=Texts)

    def numbered(
        self, file: PlacedFile, merged: Mapping[str, str], leaders: Mapping[str, str]
    ) -> np.ndarray:
        """The answers of `file` as attempts, each under the student and question it counts for."""
        texts, answers = self.texts, file.answers
        attempts = np.zeros(len(answers), ATTEMPT)
        students = texts.numbers(merged.get(one, one) for one in file.students)
        by_entry = {
            "question": texts.numbers(leaders.get(it.question, it.question) for it in file.asked),
            "drawn": texts.numbers(leaders.get(it.drawn, it.drawn) for it in file.asked),
            "skill": texts.numbers(one.skill for one in file.asked),
            "heading": texts.numbers(one.heading for one in file.asked),
            "quiz": np.array([one.quiz for one in file.asked], dtype="i4"),
        }
        for name, numbers in by_entry.items():
            attempts[name] = numbers[answers["asked"]]
        for name in ("score", "time", "offset", "is_utc", "source_id"):
            attempts[name] = answers[name]
        attempts["student"] = students[answers["person"]]
        attempts["response"] = texts.numbers(file.responses)[answers["response"]]
        attempts["added_by"] = attempts["changed_by"] = file.import_id
        return attempts

    def repeatable(self, attempts: np.ndarray, quiz: int) -> np.ndarray:
        """The positions of those here that `attempts`, placed in `quiz`, could be again."""
        asked = np.zeros(len(self.texts), dtype=bool)
        asked[attempts["question"]] = True
        rows = np.flatnonzero(asked[self.attempts["question"]])
        if quiz == ANY_QUIZ:
            return rows
        old = self.attempts[rows]
        # Nobody gives two answers to one question at one moment, whatever the file.
        is_marked_out = has_clock_time(old) & has_clock_time(attempts).any()
        is_marked_out |= (old["source_id"] != 0) & attempts["source_id"].all()
        return rows[(old["quiz"] == quiz) | is_marked_out]

    def add(self, attempts: np.ndarray, tagged: np.ndarray) -> Change:
        """A repeated attempt takes the new mark. The skills of `tagged` questions are no news."""
        in_class, in_file = self._pairs(attempts)
        new = np.delete(attempts, in_file)
        new = new[new["score"] != WITHDRAWN]
        check_size(len(self.attempts) + len(new))

        before, after = self.attempts[in_class], attempts[in_file]
        kept = before.copy()
        kept["score"] = after["score"]
        for name in ("skill", "response", "drawn", "source_id", "offset"):
            # A file that lacks one takes nothing away.
            kept[name] = np.where(after[name] != 0, after[name], before[name])
        is_reskilled = self._differ(before["skill"], kept["skill"]) & ~np.isin(
            kept["question"], tagged
        )
        is_updated, is_touched = is_regraded(before, kept), np.zeros(len(kept), dtype=bool)
        for name, differs in (
            ("skill", is_reskilled),
            ("response", before["response"] != kept["response"]),
        ):
            is_touched |= differs
            is_updated |= differs & (before[name] != 0)
        is_touched |= is_updated
        is_theirs = is_touched | ((after["source_id"] != 0) & (after["drawn"] != 0))  # a site's
        kept["changed_by"][is_theirs] = after["changed_by"][is_theirs]

        self.attempts = np.concatenate([self.attempts, new])
        self.attempts[in_class] = kept
        updated = int(is_updated.sum())
        return Change(
            len(new),
            updated,
            len(in_file) - updated,
            int(is_touched.sum()) - updated,
        )

    def _pairs(self, attempts: np.ndarray) -> Pairs:
        pairs = self._more_pairs(attempts, np.empty(0, int), np.empty(0, int))
        if (shown := as_shown(self.attempts)) is self.attempts:
            return pairs
        return Results(shown, self.texts)._more_pairs(attempts, *pairs)  # as our export has them

    def _more_pairs(self, attempts: np.ndarray, in_class: np.ndarray, in_file: np.ndarray) -> Pairs:
        for quiz in sorted(pd.unique(attempts["quiz"]), key=lambda one: one == ANY_QUIZ):
            new = np.setdiff1d(np.flatnonzero(attempts["quiz"] == quiz), in_file)
            old = self.repeatable(attempts[new], quiz)
            if len(old := old[~np.isin(old, in_class)]):
                in_old, in_new = pair_up(self.attempts[old], attempts[new])
                in_class, in_file = (
                    np.append(in_class, old[in_old]),
                    np.append(in_file, new[in_new]),
                )
        return in_class, in_file

    def _differ(self, before: np.ndarray, after: np.ndarray) -> np.ndarray:
        """Whether these texts differ by more than their spelling."""
        differ = before != after
        if differ.any():
            meanings = pd.factorize(np.array(list(map(fold, self.texts)), dtype=object))[0]
            differ = meanings[before] != meanings[after]
        return differ


def check_size(answers: int, most: int = 0) -> None:
    if answers > (most := most or MAX_ANSWERS):
        raise LogError(
            f"That would make {answers:,} answers, and a class holds at most {most:,}. "
            "Split the results into several classes, by group or by term."
        )
