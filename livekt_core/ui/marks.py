"""The flags that the teacher has dealt with. Each comes back once the class has moved on."""

from collections import Counter

from livekt_core.insights.findings import Flag
from livekt_core.store import FlagMark
from livekt_core.ui import session

DONE = "done"
_ANSWERS_EACH = 5  # that the class must add, on average, for a flag that is done to come back
# Release 0.1 counted the student's own answers, which stop when they are away.
_LASTS_FOR_OWN_ANSWERS = {"seen": 10, "wrong": 30}


def every_mark() -> list[FlagMark]:
    if (class_id := session.saved_class_id()) is not None:
        return session.store().flag_marks(class_id)
    return list(_unsaved().values())


def standing() -> set[tuple[str, str]]:
    """Each pair of a student and a flag."""
    counts = _answer_counts()

    def stands(mark: FlagMark) -> bool:
        if mark.verdict == DONE:
            return 0 <= counts.total() - mark.answers_seen < _ANSWERS_EACH * len(counts)
        added = counts[mark.student] - mark.answers_seen
        return mark.flag != Flag.AWAY and added < _LASTS_FOR_OWN_ANSWERS[mark.verdict]

    return {(mark.student, mark.flag) for mark in every_mark() if stands(mark)}


def mark(student: str, flag: str, verdict: str | None) -> None:
    """Record a verdict, or with None take one back."""
    answers = _answer_counts().total()
    if (class_id := session.saved_class_id()) is not None:
        session.store().mark_flag(class_id, student, flag, verdict, answers)
    elif verdict is None:
        _unsaved().pop((student, flag), None)
    else:
        _unsaved()[student, flag] = FlagMark(student, flag, verdict, answers)


def _answer_counts() -> Counter[str]:
    log = session.log()
    counts = log.answers["student"].value_counts().items() if log else ()
    return Counter({str(one): count for one, count in counts})


def _unsaved() -> dict[tuple[str, str], FlagMark]:
    """Samples and watched files are not in the store, so their marks last until LiveKT stops."""
    return session.shared().unsaved_marks.setdefault(session.tab().class_key, {})
