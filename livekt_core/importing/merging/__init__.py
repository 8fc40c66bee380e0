"""Several files as one class: the same rules for `read_log` and for saved classes."""

from collections.abc import Sequence

from livekt_core.importing.imported import Imported
from livekt_core.importing.merging.gradebook import Gradebook, check_size, graded
from livekt_core.log import Log


def merge(files: Sequence[Imported], pass_mark: float = 1.0) -> Log:
    """One log from `files`, added in order. A score of `pass_mark` or more is correct."""
    if len(files) == 1:
        check_size(len(files[0].answers))
        return Log(graded(files[0].answers, pass_mark), files[0].students)
    gradebook = Gradebook()
    for file in files:
        gradebook.include(gradebook.place(file))
    return Log(gradebook.answers(pass_mark), gradebook.roster())
