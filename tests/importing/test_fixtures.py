"""Every layout's fixture, as exported and as people save it again."""

import re

import pandas as pd
import pytest

from livekt_core import LogError, predict, read_log
from livekt_core.importing import read_file
from tests.importing.helpers import (
    EXPECTED,
    FIXTURES,
    READABLE,
    REFUSED,
    as_csv,
    as_ods,
    as_xls,
    as_xlsx,
    counts,
    rows_of,
)


def with_decimal_commas(rows):
    return [[re.sub(r"^(\d+)\.(\d+)$", r"\1,\2", cell) for cell in row] for row in rows]


def with_header_in_capitals(rows):
    header = max(rows[:3], key=lambda row: sum(map(bool, row)))
    return [[cell.upper() for cell in row] if row is header else row for row in rows]


def shifted(rows):
    return [[], *(["", *row] for row in rows)]


RESAVES = {
    "semicolons": lambda rows: as_csv(with_decimal_commas(rows), delimiter=";"),
    "utf-16 tabs": lambda rows: as_csv(rows, "utf-16", delimiter="\t"),
    "bom, all quoted": lambda rows: as_csv(rows, "utf-8-sig", quoting=1, lineterminator="\n"),
    "titles": lambda rows: as_csv([["Year 8, autumn"], ["Exported by", "the office"], [], *rows]),
    "empty rows": lambda rows: as_csv([one for row in rows for one in (row, [""] * len(row))]),
    "capitals": lambda rows: as_csv(with_header_in_capitals(rows)),
    "stray spaces": lambda rows: as_csv([[f" {cell} " for cell in row] for row in rows]),
    "padded with NUL": lambda rows: as_csv([*rows[:-1], [f"{rows[-1][0]}\0", *rows[-1][1:]]]),
    "a total below": lambda rows: as_csv([*rows, ["Total", "", *["99"] * (len(rows[0]) - 2)]]),
    "xlsx from B2": lambda rows: as_xlsx(shifted(rows)),
}


def comparable(source):
    answers = read_log(source).answers
    responses = answers["response"].str.replace(",", ".")
    return answers.assign(question=answers["question"].str.upper(), response=responses, quiz="")


@pytest.mark.parametrize("name", READABLE)
def test_counts_and_predictions(name):
    found = counts(FIXTURES / name)
    assert found == {what: EXPECTED[name][what] for what in found}
    assert predict(read_log(FIXTURES / name))["p_correct"].between(0, 1).all()


@pytest.mark.parametrize("name", REFUSED)
@pytest.mark.parametrize("resave", ["semicolons", "titles", "capitals"])
def test_refusal_names_the_cause(name, resave):
    for source in (FIXTURES / name, RESAVES[resave](rows_of(name))):
        with pytest.raises(LogError, match=f"(?i){EXPECTED[name]['refuse']}"):
            read_log(source)


@pytest.mark.parametrize("name", READABLE)
def test_resaving_changes_nothing(name):
    rows = rows_of(name)
    expected = comparable(as_csv(rows))
    assert len(expected) == EXPECTED[name]["answers"]
    for how, resave in RESAVES.items():
        pd.testing.assert_frame_equal(comparable(resave(rows)), expected, obj=how)


@pytest.mark.parametrize("name", ["moodle_grades_de.csv", "grid_ticks.xlsx", "pybkt_long.csv"])
@pytest.mark.parametrize("save", [as_xls, as_ods])
def test_other_workbook_formats(name, save):
    pd.testing.assert_frame_equal(comparable(save(rows_of(name))), comparable(FIXTURES / name))


@pytest.mark.parametrize("name", [name for name in READABLE if not name.startswith("grid")])
def test_columns_may_move(name):
    # Canvas pairs a response with the next column, so there only the pupil's details move.
    cut = 3 if name == "canvas_student_analysis.csv" else None
    rows = [row[cut:] + row[:cut] if cut else row[::-1] for row in rows_of(name)]
    assert counts(as_csv(rows)) == counts(FIXTURES / name)


def test_windows_1252():
    rows = rows_of("moodle_grades_de.csv")
    for encoding in ("cp1252", "mac_roman"):
        assert "Jörn Kalbweiß" in read_log(as_csv(rows, encoding)).roster["name"].tolist()


def test_pupils_without_answers_are_on_the_roster():
    imported = read_file(FIXTURES / "gradescope_scores.csv")
    missing = imported.students.loc["daveth.arrowby@example.org"]
    assert missing.tolist() == ["Daveth Arrowby", "daveth.arrowby@example.org", "4074", "016", ""]
    assert missing.name not in set(imported.answers["student"])


def test_what_is_left_out_is_listed_by_row_and_column():
    left_out = read_file(FIXTURES / "moodle_grades_en.csv").left_out
    assert list(left_out.itertuples(index=False, name=None)) == [
        (0, 4, 'The column "State" is not read'),
        (0, 7, 'The column "Time taken" is not read'),
        (0, 8, 'The column "Grade/10.00" is not read'),
        (2, 13, "Q5: no mark"),
        (4, 12, "Q4: no mark"),
        (4, 14, "Q6: no mark"),
        (6, 0, "No graded answer"),
        (7, 10, "Q2: no mark"),
        (8, 14, "Q6: no mark"),
        (10, 12, "Q4: no mark"),
        (10, 13, "Q5: no mark"),
        (12, 0, "A total or average, not a pupil"),
    ]


@pytest.mark.parametrize(
    ("name", "layout", "quiz"),
    [
        ("assistments_skill_builder.csv", "ASSISTments", None),
        ("canvas_gradebook.csv", "Canvas gradebook", None),
        ("canvas_student_analysis.csv", "Canvas Student Analysis", None),
        ("datashop_student_step.txt", "DataShop", None),
        ("google_forms_quiz.csv", "Google Forms quiz", "google_forms_quiz"),
        ("gradescope_scores.csv", "Gradescope", "gradescope_scores"),
        ("grid_one_zero.csv", "Grid of marks", "grid_one_zero"),
        ("judge_poj.csv", "Online judge", None),
        ("kahoot_report.xlsx", "Kahoot", "Number warm-up"),
        ("moodle_grades_de.csv", "Moodle quiz", "moodle_grades_de"),
        ("ms_forms_quiz.xlsx", "Microsoft Forms quiz", "ms_forms_quiz"),
        ("prairielearn_all_submissions.csv", "PrairieLearn", None),
        ("pybkt_long.csv", "Long table", None),
    ],
)
def test_layout_and_quiz(name, layout, quiz):
    imported = read_file(FIXTURES / name)
    assert (imported.layout, imported.quiz) == (layout, quiz)
