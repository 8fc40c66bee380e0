"""A course's pupils and answers in the form in which a file's reach a class."""

from collections.abc import Mapping, Sequence
from urllib.parse import urlsplit

import pandas as pd

from livekt_core.clock import TIME, on_local_clock
from livekt_core.connections.course import Answer, Attempt, Member, MoodleQuiz
from livekt_core.log import QuestionDetails
from livekt_core.records import Imported, Origin

LAYOUT = "Moodle site"


def roster(site: str, students: Sequence[Member]) -> Imported:
    return Imported(
        "Class list", LAYOUT, _table({}), _people(students), _none(), None, origin=Origin(site)
    )


def results(site: str, quiz: MoodleQuiz, marked: Mapping[Attempt, Sequence[Answer]]) -> Imported:
    answers = [answer for its in marked.values() for answer in its]
    quiz_id = f"moodle {''.join(urlsplit(site)[1:3])} {quiz.number}"
    return Imported(
        quiz.title,
        LAYOUT,
        _table(marked).assign(quiz=quiz.title),
        _people([attempt.student for attempt in marked]),
        _none(),
        quiz.title,
        {it.question: QuestionDetails(it.wording, it.full_marks, it.key) for it in answers},
        {one.slot: f"{quiz_id} {one.slot}" for one in answers},
        origin=Origin(site, quiz_id, {attempt.id: attempt.version for attempt in marked}),
    )


def _people(students: Sequence[Member]) -> pd.DataFrame:
    rows = {
        one.id: (one.name, one.email, one.id, ", ".join(sorted(name for _, name in one.groups)), "")
        for one in students
    }
    index = pd.Index(list(rows), dtype="str", name="student")
    columns = ["name", "email", "id", "section", "group"]
    return pd.DataFrame(list(rows.values()), index, columns, dtype="str")


def _table(marked: Mapping[Attempt, Sequence[Answer]]) -> pd.DataFrame:
    rows = [
        (one.student.id, "", one.number, one.began, *answer)
        for one, answers in sorted(marked.items(), key=lambda pair: pair[0].number)
        for answer in answers
    ]
    columns = ["student", "skill", "attempt", "began", *Answer._fields]
    table = pd.DataFrame(rows, columns=columns).sort_values("time", kind="stable")
    table = table.drop(columns=["wording", "key", "full_marks"]).rename(columns={"time": "utc"})
    for name in ("utc", "began"):
        table[name] = pd.to_datetime(table[name].astype(float), unit="s").to_numpy(TIME)
    table = table.assign(time=on_local_clock(table["utc"].to_numpy()), quiz="")
    return table.astype({"score": float, "attempt": "i8"}).reset_index(drop=True)


def _none() -> pd.DataFrame:
    return pd.DataFrame(columns=["row", "column", "reason"])
