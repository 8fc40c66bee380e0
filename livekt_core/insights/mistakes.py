"""Counts the wrong responses that students gave. "b" and "B" are one mistake."""

from collections import Counter, defaultdict

import pandas as pd

from livekt_core.log import as_meant, is_mistake


class Mistakes:
    def __init__(self, answers: pd.DataFrame) -> None:
        self._counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self._spellings: dict[tuple[str, str], str] = {}
        wrong = answers.loc[is_mistake(answers), ["question", "response"]]
        counts = wrong.groupby(["question", "response"], sort=False).size().reset_index()
        for question, response, count in counts.to_numpy():
            self._counts[question][as_meant(response)] += count
            self._spellings.setdefault((question, as_meant(response)), response)

    def count(self, question: str, response: str) -> int:
        return self._counts[question][as_meant(response)]

    def commonest(self, question: str) -> tuple[str, int]:
        """The response, as first spelt, and how many gave it. Empty if there is none."""
        for response, count in self._counts[question].most_common(1):
            return self._spellings[question, response], count
        return "", 0
