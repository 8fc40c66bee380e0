"""Pages to print or to keep, which need no server."""

import pandas as pd

from livekt_core.insights import lesson, risk, wording
from livekt_core.insights.findings import NEWS
from livekt_core.insights.quiz_sheet import QuizSheet
from livekt_core.insights.surprises import Surprise
from livekt_core.models import MODELS
from livekt_core.ui.drawing import markup

_MOST_SURPRISES = 8


def facts(sheet: QuizSheet) -> str:
    """The line under a quiz's title."""
    quiz, record = sheet.quiz, sheet.record
    times = quiz.tries["time"].dropna()
    parts = [
        wording.day(times.max()) if len(times) else "",
        wording.counted(len(quiz.records), "pupil"),
        wording.counted(len(quiz.questions), "question"),
        f"{wording.percent(record.share)} right",
    ]
    return " · ".join(filter(None, parts))


def quiz_sheet(
    sheet: QuizSheet,
    names: pd.Series,
    surprises: list[Surprise],
    place: str = "",
    simulated: bool = False,
) -> bytes:
    """`place` is the class or section. Only the latest quiz's sheet says whom to see."""
    classroom, is_latest = sheet.classroom, sheet.is_latest
    findings = [one for one in classroom.findings if is_latest and one.student in sheet.students]
    first, rest = risk.see_first(findings)
    title = classroom.model.title
    return markup.render(
        "sheet",
        sheet=sheet,
        about=" · ".join(filter(None, [place, facts(sheet), wording.pass_rule(classroom.log)])),
        simulated=simulated,
        names=names[names.index.isin(sheet.students)].to_dict(),
        first=first + [one for one in rest if one.flag in NEWS],
        others=[one.student for one in rest if one.flag not in NEWS],
        class_findings=classroom.class_findings if is_latest else [],
        doubted=[doubt.question for doubt in sheet.key_doubts],
        surprises=[one for one in surprises if one.student in sheet.students][:_MOST_SURPRISES],
        model=title,
        attribution=next((one.attribution for one in MODELS.values() if one.title == title), ""),
    ).encode()


def feedback_slips(
    sheet: QuizSheet, names: pd.Series, with_answers: bool, simulated: bool
) -> bytes:
    """Nobody is sent back to a question whose key is in doubt."""
    places = {student: place for place, student in enumerate(names.index)}
    slips = sorted(
        lesson.slips(sheet.classroom.log, sheet.sound), key=lambda it: places[it.student]
    )
    about = {"quiz": sheet.sound, "with_answers": with_answers, "simulated": simulated}
    return markup.render("slips", slips=slips, names=names.to_dict(), **about).encode()
