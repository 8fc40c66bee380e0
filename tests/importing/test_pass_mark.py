import io

import pytest

import livekt_core as lk
from livekt_core.cli import main
from livekt_core.importing import export_csv, read_file
from livekt_core.insights.report import parents_report
from livekt_core.store import Store

MARKBOOK = """Pupil,Test 1,Test 2,Test 3,Test 4
Top,94%,99%,97%,95%
Edge,70%,69%,70%,69%
Weak,10%,30%,20%,15%
"""


def markbook():
    return io.StringIO(MARKBOOK)


def right(log):
    return log.answers.groupby("student")["correct"].sum().to_dict()


def test_seventy_percent_counts_as_right():
    log = lk.read_log(markbook())

    assert right(log) == {"Top": 4, "Edge": 2, "Weak": 0}
    chance = lk.predict(log).set_index("student")["p_correct"]
    assert chance["Top"] > chance["Edge"] > chance["Weak"]


def test_a_new_class_takes_the_default_and_a_saved_one_keeps_its_own(tmp_path):
    store, file = Store(tmp_path), read_file(markbook())
    new, _ = store.add_as_class("New", [file])
    strict = store.create_class("Strict", pass_mark=1)
    store.add(strict.id, [file])

    assert (store.load(new.id).pass_mark, right(store.load(new.id))["Top"]) == (0.7, 4)
    assert (store.load(strict.id).pass_mark, right(store.load(strict.id))["Top"]) == (1, 0)


@pytest.mark.parametrize("pass_mark", [0.2, 0.7, 0.95, 1])
def test_an_export_is_marked_as_before_beside_a_file_that_has_no_say(pass_mark):
    log = lk.read_log(markbook(), pass_mark)
    other = io.StringIO("student,question,correct\nNew,Other,1\n")

    assert right(lk.read_log([io.StringIO(export_csv(log)), other])) == right(log) | {"New": 1}


def test_an_export_keeps_its_pass_mark_even_without_part_marks():
    log = lk.read_log(io.StringIO("student,question,correct\nAna,Q1,1\nBo,Q1,0\n"), pass_mark=1)

    assert lk.read_log(io.StringIO(export_csv(log))).pass_mark == 1


def test_the_command_and_the_parents_report_state_it(tmp_path, capsys):
    (file := tmp_path / "markbook.csv").write_text(MARKBOOK)
    main(["predict", str(file)])

    assert "70% of the marks or more counts as right" in capsys.readouterr().err
    assert parents_report(lk.read_log(file, 1), "Top").pass_rule == "Only full marks count as right"
