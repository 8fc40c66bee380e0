"""Whether a file is a newer export of results that the class has, a retake, or a new quiz.

File names prove little: teachers rename exports, and every download may be "quiz.csv". So the
answers decide, and a name only lowers the bar.
"""

import math
import re
from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from livekt_core.importing.merging.overlaps import has_clock_time, pair_up

_WORD = re.compile(r"[^\W\d_]{2,}")
_NEGLIGIBLE, _UNLIKELY = 1e-5, 3e-3


@dataclass(frozen=True)
class Likeness:
    """How a file's answers compare with those of an earlier sitting.

    - `shared`: attempts in both, of which `changed` differ in score, on `changed_questions`
    - `coverage`: `shared` as a share of the smaller side; `whole` if that is all of both
    - `chance`: how often two unrelated sets of such scores would agree
    - `clocked`: whether the shared attempts also agree on a time of day
    """

    shared: int = 0
    changed: int = 0
    questions: int = 0
    changed_questions: int = 0
    coverage: float = 0.0
    chance: float = 1.0
    whole: bool = False
    clocked: bool = False

    @property
    def agreed(self) -> int:
        return self.shared - self.changed

    @property
    def kappa(self) -> float:
        """Cohen's kappa: 1 for the same scores, about 0 for unrelated ones."""
        if not self.changed:
            return 1.0
        return (self.agreed / self.shared - self.chance) / (1 - self.chance)

    @property
    def luck(self) -> float:
        """At most how often unrelated scores would agree this well (Chernoff's bound)."""
        sides = ((self.agreed, self.chance), (self.changed, 1 - self.chance))
        if self.kappa <= 0:
            return 1.0
        return math.exp(sum(n * math.log(self.shared * chance / n) for n, chance in sides if n))

    def is_same_sitting(self, *, same_title: bool, same_questions: bool) -> bool | None:
        """None if it could be either.

        `same_questions` says that the labels are known to mean the same on both sides.
        """
        if self.agreed <= self.changed:
            return self.clocked and same_title and self.coverage >= 0.5
        if self.clocked:
            return self.coverage >= (0.2 if same_title else 0.5)
        is_beyond_luck = self.luck < _NEGLIGIBLE
        if self.kappa >= 0.8 and is_beyond_luck:
            return True
        if self.coverage < 0.8:
            return False
        if not same_title:
            return same_questions and not self.changed and self.shared >= (3 if self.whole else 10)
        # On a short or easy quiz, last week's marks look much like this week's.
        one_mark = self.changed <= 1
        one_question = self.changed_questions == 1 and self.questions > 2
        if (one_mark and self.luck < _UNLIKELY) or (one_question and is_beyond_luck):
            return True
        if not self.changed and self.coverage == 1:
            return True
        return None if one_mark or one_question or self.kappa >= 0.5 else False


def compare(old: np.ndarray, new: np.ndarray) -> Likeness:
    in_old, in_new = pair_up(old, new)
    if not len(in_old):
        return Likeness()
    before, after = old[in_old], new[in_new]
    changed = is_regraded(before, after)
    _, score = np.unique(np.round([before["score"], after["score"]], 2), return_inverse=True)
    shares = [np.bincount(side, minlength=score.max() + 1) / len(side) for side in score]
    return Likeness(
        shared=len(after),
        changed=int(changed.sum()),
        questions=len(np.unique(after["question"])),
        changed_questions=len(np.unique(after["question"][changed])),
        coverage=len(after) / min(len(old), len(new)),
        whole=len(after) == len(old) == len(new),
        chance=min(max(float(shares[0] @ shares[1]), 0.01), 0.9999),
        clocked=bool((has_clock_time(before) & has_clock_time(after)).mean() > 0.5),
    )


def is_regraded(before: np.ndarray, after: np.ndarray) -> np.ndarray:
    return ~np.isclose(before["score"], after["score"], rtol=0, atol=1e-9)


def are_worded(labels: Collection[str]) -> bool:
    """Whether labels spell their questions out, unlike "Q1" or "Exercise 2a"."""
    return 2 * sum(len(_WORD.findall(label)) > 2 for label in labels) > len(labels)
