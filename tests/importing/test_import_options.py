"""The command line takes the same choices as the API."""

import argparse

import pytest

from livekt_core import LogError
from livekt_core.cli import import_options
from tests.importing.helpers import FIXTURES


def read(*arguments):
    parser = argparse.ArgumentParser()
    import_options.add_arguments(parser)
    return import_options.read(parser.parse_args(map(str, arguments))).answers


@pytest.mark.parametrize(
    ("name", "flag", "value", "correct"),
    [
        ("refuse_grid_letters_no_key.csv", "--key", "B,A,C,A,D", 12),
        ("refuse_grid_ticks_and_blanks.csv", "--blanks", "wrong", 14),
        ("refuse_outcome_0_1_2.csv", "--right", "2", 10),
    ],
)
def test_a_refusal_names_the_flag_that_resolves_it(name, flag, value, correct):
    with pytest.raises(LogError, match=f"Use {flag}"):
        read(FIXTURES / name)
    assert read(FIXTURES / name, flag, value)["correct"].sum() == correct


def test_columns_marks_and_dates(tmp_path):
    file = tmp_path / "marks.csv"
    file.write_text("ki,mit,pont,date\nAna,a,3,01/03/2026\nAna,b,1,02/01/2026")
    columns = [f"--column={one}" for one in ("student=ki", "question=mit", "correct=pont")]
    answers = read(file, *columns, "--full-marks=4,2", "--day-first", "--pass-mark=0.6")
    assert answers[["question", "score", "correct"]].to_numpy().tolist() == [
        ["b", 0.5, 0],
        ["a", 0.75, 1],
    ]
    assert read(file, *columns, "--full-marks=4", "--month-first")["question"][0] == "a"


def test_corrections_and_what_was_left_out(tmp_path, capsys):
    file = tmp_path / "marks.csv"
    file.write_text("Name,Q1,Q2,a=b\nSam,1,,1\nSam,0,1,0\nVon,1,1,1\nTotal,2,2,")
    answers = read(file, "--role=a=b=unused", "--row=4=pupil", "--namesakes=pupils")
    assert answers["student"].unique().tolist() == [
        "Sam (marks, row 2)",
        "Sam (marks, row 3)",
        "Von",
    ]
    assert capsys.readouterr().err.splitlines() == [
        "marks.csv: Left out: 1 row (a total or average), 1 column and 1 unmarked cell.",
        '  The column "a=b" is not read',
        "  Q2: no mark (row 2)",
        "  A total or average, not a pupil (row 5)",
    ]
