"""How long the teacher's verdict on a flag lasts. It comes back once the class has moved on."""

from collections.abc import Iterable

from livekt_core.gradebook.entries import FlagVerdict
from livekt_core.insights.findings import Flag
from livekt_core.log import Log

DONE = "done"
_ANSWERS_EACH = 5  # that the class must add, on average
# Release 0.1 stored these. They count the student's own answers, which stop when they are away.
_LASTS_FOR_OWN_ANSWERS = {"seen": 10, "wrong": 30}


def standing(verdicts: Iterable[FlagVerdict], log: Log) -> set[tuple[str, str]]:
    """Each pair of a student and a flag."""
    counts = log.answers["student"].value_counts()

    def stands(one: FlagVerdict) -> bool:
        if one.verdict == DONE:
            return 0 <= len(log.answers) - one.answers_seen < _ANSWERS_EACH * len(counts)
        added = counts.get(one.student, 0) - one.answers_seen
        return one.flag != Flag.AWAY and added < _LASTS_FOR_OWN_ANSWERS[one.verdict]

    return {(one.student, one.flag) for one in verdicts if stands(one)}
