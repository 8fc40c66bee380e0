"""Several files as one class: the same rules for `read_log` and for saved classes."""

from collections.abc import Sequence

from livekt_core.importing import day_order
from livekt_core.importing.imported import Imported
from livekt_core.importing.merging.gradebook import Gradebook, check_placed, check_size, graded
from livekt_core.log import DEFAULT_PASS_MARK, Log


def pass_mark_of(files: Sequence[Imported]) -> float:
    """The default, unless one of them is the export of a class that had another."""
    return min(filter(None, (file.pass_mark for file in files)), default=DEFAULT_PASS_MARK)


def merge(
    files: Sequence[Imported], pass_mark: float | None = None, regraded: bool | None = None
) -> Log:
    """One log from `files`, added in order. A score of `pass_mark` or more is correct.

    `regraded` says whether a file that may or may not be a newer export of another is one.
    """
    if pass_mark is None:
        pass_mark = pass_mark_of(files)
    if len(files) == 1:
        check_size(len(files[0].answers))
        return Log(
            graded(files[0].answers, pass_mark), files[0].students, pass_mark, files[0].questions
        )
    files = [day_order.settled(file, files) for file in files]
    unclear = next((file for file in files if file.unclear_dates), None)
    if unclear is None:
        return _combined(files, pass_mark, regraded)

    logs = [
        _combined([day_order.read_as(file, day_first) for file in files], pass_mark, regraded)
        for day_first in (unclear.day_first, not unclear.day_first)
    ]
    if len(logs[0].answers) != len(logs[1].answers):
        # Read one way, a file repeats another's answers at the very same times.
        return min(logs, key=lambda log: len(log.answers))
    return logs[day_order.likelier([log.answers for log in logs], unclear.unclear_dates)]


def _combined(files: Sequence[Imported], pass_mark: float, regraded: bool | None) -> Log:
    gradebook = Gradebook()
    for imported in files:
        file = gradebook.place(imported, regraded=regraded)
        check_placed(file)
        gradebook.include(file)
    return Log(gradebook.answers(pass_mark), gradebook.roster(), pass_mark, gradebook.described())
