"""Adding files to a saved class."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from livekt_core.gradebook.adding import Adder
from livekt_core.gradebook.as_log import check_pass_mark
from livekt_core.gradebook.entries import Import
from livekt_core.gradebook.parallel import Sign
from livekt_core.gradebook.placing import Corrections
from livekt_core.gradebook.results import check_size
from livekt_core.importing.combining import pass_mark_of
from livekt_core.importing.day_order import check_settled
from livekt_core.records import Imported
from livekt_core.store.contents import Contents
from livekt_core.store.records import ImportSummary
from livekt_core.store.sharing import Siblings


def try_adding(
    contents: Contents,
    siblings: Siblings,
    files: Sequence[Imported],
    corrections: Sequence[Corrections],
    suggests: bool = True,
) -> ImportSummary:
    """Change `contents` as `files` would, in memory."""
    adder, summary = Adder(contents, contents.imports_made + 1, suggests), ImportSummary([])
    for file, corrected in zip(files, corrections or [Corrections()] * len(files), strict=True):
        outcome = adder.add(file, corrected)
        twins = siblings.twins(outcome.file.quizzes - outcome.titles.keys())
        if twins and twins[0].sign > Sign.LABELS and not file.is_export:
            summary.twins[len(summary.files)] = twin = twins[0]
            if twin.is_sure if corrected.shared is None else corrected.shared:
                siblings.share(twin)
        summary.files.append(outcome)
    return summary


def add(
    contents: Contents,
    files: Sequence[Imported],
    corrections: Sequence[Corrections],
    pass_mark: float | None,
    most_answers: int,
) -> ImportSummary:
    """A class's first files may bring their own pass mark."""
    earlier, siblings = contents.pass_mark, Siblings(contents)
    if pass_mark is None:
        is_stated = not contents.imports and any(file.pass_mark for file in files)
        pass_mark = pass_mark_of(files) if is_stated else earlier
    check_pass_mark(pass_mark)
    summary = try_adding(contents, siblings, files, corrections, suggests=False)
    for file, outcome in zip(files, summary.files, strict=True):
        check_settled(file)
        outcome.check_decided()
    if not any(outcome.adds_something for outcome in summary.files):
        contents.set_pass_mark(pass_mark)
        return summary
    check_size(len(contents.results.attempts), most_answers)
    siblings.save()
    contents.pass_mark = pass_mark
    contents.imports_made += 1
    now = datetime.now().astimezone().isoformat(timespec="seconds")
    replaced = None if pass_mark == earlier else earlier
    contents.imports.append(Import(contents.imports_made, now, replaced))
    return replace(summary, import_id=contents.imports_made)
