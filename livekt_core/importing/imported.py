"""What one file was understood to say, before it joins a class."""

from dataclasses import dataclass

import pandas as pd


@dataclass(frozen=True, eq=False)
class Imported:
    """One file's answers and students.

    - `answers`, oldest first: `student`, `question`, `skill`, `time`, `score` and `response`,
      as in `Log`
    - `students`, indexed by the `student` of `answers`, and including those with no answer:
      `name`, `email`, `id`, `section`, `group`, all text, empty where unknown
    - `left_out`: the `row` of the file and the `reason`, for all that did not become an answer
    - `quiz`: a title for the file where its questions are labels, like "Q1", that another quiz
      would use again; None where they are ids that mean the same in every file
    - `headers`, `sheets`: what there is to choose from, should the file have been misunderstood
    - `pass_mark`: only in LiveKT's own export, where the default would mark it differently
    - `day_first`: how dates like 03/04 were read; None if the file has none
    - `unclear_dates`: a few of them, if that was a guess; `other_reading` then has the other order
    """

    file_name: str
    layout: str
    answers: pd.DataFrame
    students: pd.DataFrame
    left_out: pd.DataFrame
    quiz: str | None
    headers: tuple[str, ...] = ()
    sheets: tuple[str, ...] = ()
    pass_mark: float | None = None
    day_first: bool | None = None
    unclear_dates: tuple[str, ...] = ()
    other_reading: "Imported | None" = None
