"""Several files as one class: the same rules for `read_log` and for saved classes."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace

from livekt_core.gradebook.adding import Adder
from livekt_core.gradebook.arrival import unplaced
from livekt_core.gradebook.as_log import as_log, graded
from livekt_core.gradebook.book import Gradebook
from livekt_core.gradebook.placing import Corrections
from livekt_core.gradebook.results import check_size
from livekt_core.gradebook.titles import numbered_in_order
from livekt_core.importing import day_order
from livekt_core.importing.choices import Choices
from livekt_core.log import DEFAULT_PASS_MARK, Log
from livekt_core.records import Imported

Regraded = bool | Collection[str] | None
Pupils = Mapping[str, str | None]


@dataclass(frozen=True)
class Decisions:
    """The arguments of `read_log`, to keep for files that are yet to be read."""

    choices: Choices = field(default_factory=Choices)
    pass_mark: float | None = None
    regraded: Regraded = None
    pupils: Pupils | None = None

    def merged(self, files: Sequence[Imported]) -> Log:
        return merge(files, self.pass_mark, self.regraded, self.pupils)


def pass_mark_of(files: Sequence[Imported]) -> float:
    """The default, unless one of them is the export of a class that had another."""
    return min(filter(None, (file.pass_mark for file in files)), default=DEFAULT_PASS_MARK)


def merge(
    files: Sequence[Imported],
    pass_mark: float | None = None,
    regraded: Regraded = None,
    pupils: Pupils | None = None,
) -> Log:
    """One log from `files`, added in order. A score of `pass_mark` or more is correct.

    `regraded` and `pupils` settle what the files leave open, as for `read_log`.
    """
    if pass_mark is None:
        pass_mark = pass_mark_of(files)
    if len(files) == 1:
        check_size(len(files[0].answers))
        return Log(
            graded(files[0].answers, pass_mark), files[0].students, pass_mark, files[0].questions
        )
    if not regraded and all(file.is_undated for file in files if len(file.answers)):
        files = numbered_in_order(files, lambda file: file.file_name)
    files = [day_order.settled(file, files) for file in files]
    unclear = next((file for file in files if file.unclear_dates), None)
    if unclear is None:
        return _combined(files, pass_mark, regraded, pupils or {})

    logs = [
        _combined(
            [day_order.read_as(file, day_first) for file in files],
            pass_mark,
            regraded,
            pupils or {},
        )
        for day_first in (unclear.day_first, not unclear.day_first)
    ]
    if len(logs[0].answers) != len(logs[1].answers):
        # Read one way, a file repeats another's answers at the very same times.
        return min(logs, key=lambda log: len(log.answers))
    return logs[day_order.likelier([log.answers for log in logs], unclear.unclear_dates)]


def _combined(
    files: Sequence[Imported], pass_mark: float, regraded: Regraded, pupils: Pupils
) -> Log:
    adder = Adder(Gradebook(pass_mark))
    names = [regraded] if isinstance(regraded, str) else regraded
    for file in sorted(files, key=lambda one: len(one.answers) > 0):  # a class list ties the rest
        is_regraded = file.file_name in names if isinstance(names, Collection) else names
        decided = Corrections(regraded=is_regraded, students=_still_to_say(adder, file, pupils))
        adder.add(file, decided).check_decided()
    return replace(as_log(adder.book), identities={})  # they would outlast nothing


def _still_to_say(adder: Adder, file: Imported, pupils: Pupils) -> Pupils:
    """Someone who is new in one file is that same pupil in the next."""
    matches = adder.matches(unplaced(file), {}) if None in pupils.values() else {}
    return {
        key: it for key, it in pupils.items() if it or (key in matches and not matches[key].student)
    }
