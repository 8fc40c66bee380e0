import csv
import io

import pytest

import livekt_core as lk
from livekt_core.cli import main


@pytest.fixture
def results(tmp_path):
    path = tmp_path / "results.csv"
    rows = "student,question,correct\nNoémi,q1,1\n=1+1,q1,0\n=1+1,@q2,1\n"
    path.write_text(rows, encoding="utf-8")
    return path


def test_it_writes_each_next_step_with_formulas_made_inert(results, capsys):
    assert main(["predict", str(results)]) == 0
    rows = list(csv.DictReader(io.StringIO(capsys.readouterr().out)))
    assert [(row["student"], row["question"]) for row in rows] == [
        ("Noémi", "'@q2"),
        ("'=1+1", "(new question)"),
    ]
    chances = lk.predict(lk.read_log(results))["p_correct"].tolist()
    assert [float(row["p_correct"]) for row in rows] == pytest.approx(chances, abs=1e-4)


def test_it_can_write_a_file_instead(results, tmp_path, capsys):
    assert main(["predict", str(results), "-o", str(tmp_path / "out.csv")]) == 0
    assert capsys.readouterr().out == ""
    assert "\nNoémi," in (tmp_path / "out.csv").read_text(encoding="utf-8")


def test_it_never_overwrites_its_input(results, capsys):
    before = results.read_bytes()
    assert main(["predict", str(results), "-o", str(results)]) == 1
    assert results.read_bytes() == before
    assert "one of the files being read" in capsys.readouterr().err


def test_bad_input_gets_a_message_and_leaves_the_output_alone(tmp_path, results, capsys):
    before = results.read_bytes()
    assert main(["predict", str(tmp_path / "missing.csv"), "-o", str(results)]) == 1
    assert "missing.csv" in capsys.readouterr().err
    assert results.read_bytes() == before
