"""DataShop's student-step rollup: a row for each skill of each step of each problem."""

from livekt_core.importing.assembly import Answers, from_rows
from livekt_core.importing.choices import Choices
from livekt_core.importing.imported import Imported
from livekt_core.importing.labels import Labels
from livekt_core.importing.layouts.long_table import outcomes
from livekt_core.importing.people import Identity, identify
from livekt_core.importing.table import Table, combinations, joined, repeats
from livekt_core.importing.times import no_times, read_times

# DataShop adds these two skill models to every data set, and they say nothing about skills.
_TRIVIAL_MODELS = ("kcsinglekc", "kcuniquestep")


def read(table: Table, choices: Choices) -> Imported | None:
    user, problem, step = map(table.headed, ("anonstudentid", "problemname", "stepname"))
    outcome = table.headed("firstattempt", "correctfirstattempt", "outcome")
    if not (user and problem and step and outcome):
        return None
    models = [one for one in table.columns if one.words[:1] == ["kc"] and one.sample]
    models = [column for column in models if column.key not in _TRIVIAL_MODELS]
    model = table.headed("kcdefault") or next(iter(models), None)
    clock = table.headed("firsttransactiontime", "stepstarttime", "stependtime", "time")

    student, students = identify(Identity(id=user))
    question = joined([problem, step], ": ")
    answers = Answers(
        student=student,
        question=Labels(question.codes, question.values),  # steps "x" and "X" differ
        skill=Labels.skills(model.codes, model.values) if model else Labels.blank(len(table)),
        score=outcomes(outcome, choices),
        time=read_times(clock, choices.day_first) if clock else no_times(len(table)),
    )
    occasion = (user, question, clock, *map(table.headed, ("problemhierarchy", "problemview")))
    keys = [column.texts for column in occasion if column]
    attempts, _ = combinations(*keys, repeats(*keys, answers.skill.numbers))
    return from_rows("DataShop", table, answers, students, attempts=attempts)
