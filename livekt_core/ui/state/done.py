"""The flags of the open class that the teacher has dealt with."""

from livekt_core.insights import verdicts
from livekt_core.store import FlagVerdict
from livekt_core.ui.state import all_tabs, session


def flags() -> set[tuple[str, str]]:
    class_id, log = session.saved_class_id(), session.log()
    kept = _unsaved().values() if class_id is None else session.store().flag_verdicts(class_id)
    return verdicts.standing(kept, log) if log and kept else set()


def note(student: str, flag: str, is_done: bool) -> None:
    answers = len(log.answers) if (log := session.log()) else 0
    if (class_id := session.saved_class_id()) is not None:
        session.store().judge_flag(
            class_id, student, flag, verdicts.DONE if is_done else None, answers
        )
    elif is_done:
        _unsaved()[student, flag] = FlagVerdict(student, flag, verdicts.DONE, answers)
    else:
        _unsaved().pop((student, flag), None)


def _unsaved() -> dict[tuple[str, str], FlagVerdict]:
    """Samples and live lessons are not in the store, so theirs last until LiveKT stops."""
    return all_tabs.shared().unsaved_verdicts.setdefault(session.tab().class_key, {})
