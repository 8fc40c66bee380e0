"""Files with two plausible readings, and what a teacher can say about any row or column."""

import io

import pytest

from livekt_core import LogError, read_log
from livekt_core.importing import Choices, read_file
from tests.importing.helpers import read, refusal, scores


@pytest.mark.parametrize("name", ["Von", "Suma", "Tema", "Key", "Total"])
def test_a_row_among_the_pupils_is_a_pupil(name):
    assert scores(f"Name,Q1,Q2\nAna,1,1\n{name},1,0\nBo,0,1")[name] == [1, 0]


def test_a_subtotal_among_the_pupils_is_asked_about():
    text = "Name,Q1,Q2\nAna,1,1\nBo,0,1\nClass average,0.5,1\nCy,0,0"
    assert (refusal(text).choice, refusal(text).options) == ("rows", ("4",))
    assert list(scores(text, rows={4: "summary"})) == ["Ana", "Bo", "Cy"]
    assert len(scores(text, rows={4: "pupil"})) == 4


def test_the_top_of_the_class_may_be_called_max():
    assert scores("Name,Q1 /2,Q2 /4\nMax,2,4\nAna,1,2")["Max"] == [1, 1]
    assert refusal("Name,Q1,Q2\nAna,1,2\nMax,2,4").choice == "rows"
    assert '"Max", is taken for the full marks' in read("Name,Q1,Q2\nMax,2,4\nAna,1,2").guesses[0]


def test_any_row_can_be_the_headings_or_the_maxima():
    text = "Name,Date,Room\nWho,a,b\nScale,2,4\nAna,1,1"
    assert scores(text, rows={2: "headings", 3: "maxima"}, roles={"Who": "name"}) == {
        "Ana": [0.5, 0.25]
    }
    with pytest.raises(LogError, match="no row 9"):
        read(text, rows={9: "note"})


def test_two_sams_or_one_retake():
    text = "Pupil,Q1,Q2\nSam,1,1\nBo,0,1\nSam,0,0"
    assert refusal(text).choice == "namesakes"
    assert scores(text, namesakes="retakes")["Sam"] == [1, 1, 0, 0]
    assert scores(text, namesakes="pupils") == {
        "Bo": [0, 1],
        "Sam (Results, row 2)": [1, 1],
        "Sam (Results, row 4)": [0, 0],
    }


def test_a_column_after_the_questions_is_asked_about():
    text = "Name,Q1,Q2,Effort\nAna,1,0,1\nBo,0,0,0"
    assert (refusal(text).choice, refusal(text).options) == ("roles", ("Effort",))
    assert scores(text, roles={"Effort": "unused"})["Ana"] == [1, 0]
    assert scores(text, roles={"effort": "mark"})["Ana"] == [1, 0, 1]


def test_a_roster_is_no_quiz():
    text = "Name,Consent form,Trip paid\nAna Ruiz,Y,N\nBo Li,Y,Y"
    assert "checklist" in str(refusal(text))
    assert scores(text, questions=["Trip paid"]) == {"Ana Ruiz": [0], "Bo Li": [1]}


def test_a_name_may_be_several_columns():
    text = "Ad;Soyad;Soru;Sonuç\nAyşe;Kaya;S1;1\nAyşe;Demir;S1;0"
    columns = {"student": ["Ad", "Soyad"], "correct": "Sonuç"}
    assert scores(text, columns=columns) == {"Ayşe Demir": [0], "Ayşe Kaya": [1]}


def test_rows_without_names_never_match_another_files():
    text = "Q1,Q2\n1,0\n0,0"
    assert refusal(text).choice == "columns"
    files = [read_file(io.StringIO(text), Choices({"student": ""}), name) for name in "ab"]
    assert [*files[0].students.index, *files[1].students.index] == [
        "a, row 2",
        "a, row 3",
        "b, row 2",
        "b, row 3",
    ]


@pytest.mark.parametrize(
    ("cells", "key"), [("2,1\nBo,2,3", [2, 3]), ("TRUE,TRUE\nBo,TRUE,FALSE", ["true", "false"])]
)
def test_any_grid_can_hold_responses(cells, key):
    assert scores(f"Name,Q1,Q2\nAna,{cells}", key=key) == {"Ana": [1, 0], "Bo": [1, 1]}


def test_a_key_may_skip_a_column():
    text = "Timestamp,Name,Score,Capital?,Fun?\n2026-04-14 11:50,Ana Ruiz,1 / 1,Paris,Yes"
    imported = read(text, key=["Paris", ""])
    assert imported.answers["question"].tolist() == ["Capital?"]
    assert "Fun?: no marks, and no key" in imported.left_out["reason"].tolist()


def test_a_word_for_absent_may_be_a_wrong_answer():
    assert scores("Name,Q1,Q2\nKey,2ab,B\nAna,ab,ab\nBo,2ab,B") == {"Ana": [0], "Bo": [1, 1]}


@pytest.mark.parametrize("wrong", ["x", "0"])
def test_a_slash_is_a_tick_where_nothing_else_is(wrong):
    assert scores(f"Name,Q1,Q2\nAna,/,{wrong}\nBo,1/2,/") == {"Ana": [1, 0], "Bo": [0.5, 1]}
    assert scores("Name,Q1,Q2\nAna,/,0\nBo,1,1")["Ana"] == [0]


def test_an_error_is_no_maximum():
    assert refusal("Name,Q1,Q2\nMax marks,#DIV/0!,2\nAna,1,2").choice == "full_marks"


def test_a_header_with_a_cell_too_few_or_too_many():
    assert scores("i1,i2\n1,1,0\n2,0,0") == {"1": [1, 0], "2": [0, 0]}
    assert scores("Name,Q1,Q2,Comment\nAna,1,0\nBo,0,0")["Ana"] == [1, 0]
    with pytest.raises(LogError, match="one cell fewer"):
        read("data:text/csv,Name,Q1,Q2\nAna,1,0\nBo,0,0")


def test_a_grid_may_have_a_topic_a_score_and_means():
    assert scores("Name,Topic,Area,Ratio,Score\nAna,Number,1,0,50%\nBo,Number,1,1,100%")["Ana"] == [
        1,
        0,
    ]
    assert scores("Name,EP1,EP2,NF\nAna,4,5,4.5\nBo,10,5,7.5", full_marks=10)["Ana"] == [0.4, 0.5]


def test_a_files_own_outcomes_outrank_the_default_pass_mark():
    log = read_log(io.StringIO("student,question,correct,score\nAna,a,0,0.8\nBo,a,1,0.9"))
    assert log.answers[["correct", "score"]].to_numpy().tolist() == [[0, 0.8], [1, 0.9]]


def test_the_encoding_can_be_chosen():
    content = "Name,Q1,Q2\nZoë,1,0\nŞule,0,1".encode("cp1254")
    assert "accents" in read_file(io.BytesIO(content)).guesses[0]
    assert list(read_log(io.BytesIO(content), encoding="cp1254").roster.index) == ["Zoë", "Şule"]
    for encoding, cause in {"utf-8": "another encoding", "typo": "no encoding"}.items():
        with pytest.raises(LogError, match=cause):
            read_log(io.BytesIO(content), encoding=encoding)


def test_stray_words_may_be_no_answer_and_leave_the_marks_alone():
    text = "Name,Q1 (4),Q2 (2)\nAna,2,holiday\nBo,4,1"
    assert refusal(text).strays == ("holiday",)
    assert scores(text, no_answer=["Holiday"]) == {"Ana": [0.5], "Bo": [1, 0.5]}


def test_a_mark_scheme_of_numbers_is_the_maxima():
    assert scores("Name,Q1,Q2\nMark scheme,2,4\nAna,2,3\nBo,1,4")["Ana"] == [1, 0.75]


@pytest.mark.parametrize(
    ("text", "pupils"),
    [
        ("Name,Email,Q1,Q2\nAna Lee,lee@example.org,1,0\nBen Lee,lee@example.org,1,1", 2),
        ("Name,Email,Q1,Q2\nAna Lee,lee@example.org,1,0\nAna L,lee@example.org,1,1", 1),
        ("Name,Class,Question,Correct\nSam,7A,Q1,1\nSam,7B,Q1,0", 2),
    ],
)
def test_who_is_one_pupil(text, pupils):
    assert len(scores(text)) == pupils


def test_one_name_twice_on_one_day_is_asked_about():
    text = "Name,Date,Q1,Q2\nSam,2026-03-20,1,0\nSam,{},1,1".format
    assert refusal(text("2026-03-20")).choice == "namesakes"
    assert scores(text("2026-03-27")) == {"Sam": [1, 0, 1, 1]}


def test_a_key_forgives_spacing_and_order_and_may_accept_either():
    text = 'Name,Q1,Q2,Q3\nKey,x+1,"A,C",B or C\nAna,x + 1,"C, A",C\nBo,x,A,D'
    assert scores(text) == {"Ana": [1, 1, 1], "Bo": [0, 0, 0]}


def test_totals_and_unmarked_work_in_a_long_table():
    text = "Name,Question,Score,Max,Status\nAna,Q1,1,1,\nAna,Q2,0,2,needs grading\nAna,Total,1,3,"
    assert scores(text) == {"Ana": [1]}


def test_a_heading_merged_over_its_parts():
    answers = read("Name,Q1,,Q2,,Total\n,a,b,a,b,\nAna,1,0,1,1,3").answers
    assert answers[["question", "skill"]].sum(axis=1).tolist() == ["Q1a", "Q1b", "Q2a", "Q2b"]


def test_numbered_tests_in_percent_and_a_mark_over_the_maximum():
    assert scores("Name,Test 1 (%),Test 2 (%)\nAna,50,75") == {"Ana": [0.5, 0.75]}
    assert 'row 2 under "Q1 (10)"' in read("Name,Q1 (10),Q2 (5)\nAna,19,3").guesses[0]
