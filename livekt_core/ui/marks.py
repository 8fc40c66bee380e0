"""The teacher's verdicts on flags. Each stands until the student has given enough new answers."""

from livekt_core.insights.risk_table import Marks
from livekt_core.log import Log
from livekt_core.store import FlagMark
from livekt_core.ui import session

SEEN, WRONG = "seen", "wrong"
LASTS_FOR_ANSWERS = {SEEN: 10, WRONG: 30}


def every_mark() -> list[FlagMark]:
    if (class_id := session.saved_class_id()) is not None:
        return session.store().flag_marks(class_id)
    return list(_unsaved().values())


def standing(log: Log) -> Marks:
    counts = log.answers["student"].value_counts()
    return {
        (mark.student, mark.flag): mark.verdict
        for mark in every_mark()
        if counts.get(mark.student, 0) - mark.answers_seen < LASTS_FOR_ANSWERS[mark.verdict]
    }


def mark(log: Log, student: str, flag: str, verdict: str | None) -> None:
    """Record a verdict, or with None take one back."""
    answers = int((log.answers["student"] == student).sum())
    if (class_id := session.saved_class_id()) is not None:
        session.store().mark_flag(class_id, student, flag, verdict, answers)
    elif verdict is None:
        _unsaved().pop((student, flag), None)
    else:
        _unsaved()[student, flag] = FlagMark(student, flag, verdict, answers)


def _unsaved() -> dict[tuple[str, str], FlagMark]:
    """Samples and watched files are not in the store, so their marks last until LiveKT stops."""
    return session.shared().unsaved_marks.setdefault(session.tab().class_key, {})
