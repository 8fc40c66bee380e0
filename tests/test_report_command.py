import pytest

from livekt_core.cli import main
from livekt_core.paths import APP_ROOT
from tests.insights.weeks import sample_table

SAMPLE = str(APP_ROOT / "sample_data" / "weekly_quizzes.csv")


def test_the_sheet_has_the_latest_quizs_findings_and_needs_no_network(tmp_path):
    assert main(["report", SAMPLE, "-o", str(tmp_path / "sheet.html")]) == 0
    sheet = (tmp_path / "sheet.html").read_text("utf-8")
    for part in (
        "Week 6 Review",
        "Check the answer key",
        "Has fallen",
        "Go over",
        "Shared mistakes",
    ):
        assert part in sheet
    assert not [part for part in ("<script", "src=", "href=", "url(") if part in sheet]


@pytest.mark.parametrize("hidden", [False, True])
def test_names_can_be_hidden(tmp_path, hidden):
    main(["report", SAMPLE, "-o", str(tmp_path / "sheet.html"), *["--hide-names"] * hidden])
    sheet = (tmp_path / "sheet.html").read_text("utf-8")
    assert {name in sheet for name in sample_table()["student"]} == {not hidden}


def test_it_never_writes_over_a_file_that_it_reads(tmp_path, capsys):
    (file := tmp_path / "quiz.csv").write_text("Pupil,Q1\nAna,1\n")
    assert main(["report", str(file), "-o", str(file)]) == 1
    assert "being read" in capsys.readouterr().err
