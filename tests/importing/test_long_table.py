"""Tables with a row per answer, from files and DataFrames."""

import io

import numpy as np
import pandas as pd
import pytest

from livekt_core import LogError, read_log
from tests.importing.helpers import read, refusal, scores, typed

ROWS = "Ana,a,{0}\nAna,b,{1}\nBo,a,{1}"
SCORES = {"Ana": [1, 0], "Bo": [0]}


@pytest.mark.parametrize(
    "header",
    [
        "user_id,item_id,is_correct",
        "StudentName,QuestionID,Correct?",
        "Pupil,Topic,Result",
        "Schüler*in,Aufgabe,Richtig",
        "Élève,Exercice,Réussi",
        "Alumno,Pregunta,Acierto",
        "Aluno,Questão,Nota",
        "Leerling,Vraag,Goed",
        "生徒,問題,正誤",
        "Name,Question,Correct (1/0)",
    ],
)
def test_headers(header):
    assert scores(f"{header}\n{ROWS.format(1, 0)}") == SCORES


@pytest.mark.parametrize("pair", ["TF", "yn", "✓✗", ("True", "false"), ("1.0", "0.0")])
def test_outcomes(pair):
    assert scores(f"student,question,correct\n{ROWS.format(*pair)}") == SCORES


@pytest.mark.parametrize("pair", [("2", "1"), ("1", "-1"), ("good", "poor"), ("100", "0")])
def test_unclear_outcomes_ask_which_is_right(pair):
    text = f"student,question,correct\n{ROWS.format(*pair)}"
    asked = refusal(text)
    assert (asked.choice, set(asked.options)) == ("right", set(pair))
    assert scores(text, right=pair[0]) == SCORES
    assert "No mark in the file is" in str(refusal(text, right="typo"))


def test_pybkt_has_no_response_as_minus_one():
    assert scores(f"user_id,skill_name,correct\n{ROWS.format(1, -1)}") == {"Ana": [1]}


def test_unknown_headers_ask_for_columns():
    text = f"ki,mit,jó\n{ROWS.format(1, 0)}\nBo,b,"
    assert refusal(text).options == ("ki", "mit", "jó")
    assert scores(text, columns={"student": "ki", "question": "mit", "correct": "JÓ"}) == SCORES
    assert 'no column headed "who"' in str(refusal(text, columns={"correct": "who"}))


def test_scores_are_kept_for_the_pass_mark():
    text = "student,question,points,out of\nAna,a,3,4\nAna,b,5,4\nAna,c,-1,4\nAna,d,0,0"
    assert scores(text) == {"Ana": [0.75, 1, 0]}
    assert read_log(typed(text), pass_mark=1).answers["correct"].tolist() == [0, 1, 0]
    assert read_log(typed(text), pass_mark=0.75).answers["correct"].tolist() == [1, 1, 0]


def test_points_without_a_maximum_ask_for_one():
    text = "student,question,score\nAna,a,3\nAna,b,1"
    assert refusal(text).options == ("a", "b")
    assert scores(text, full_marks={"a": 4, "b": 1}) == {"Ana": [0.75, 1]}
    assert scores(text.replace("score", "score (%)")) == {"Ana": [0.03, 0.01]}


def test_responses_beside_their_key():
    text = "student,question,answer,correct answer\nAna,a,B,b\nAna,b,C,A\nAna,c,,A"
    assert scores(text) == {"Ana": [1, 0]}


def test_ids_are_text_and_spellings_are_one():
    ids = ["007", "7", "NA", "None", "Zoë O'Hara", " zoe\u0308  o’hara\u200b"]
    text = "student,question,correct\n" + "\n".join(f"{one},a,1" for one in ids)
    assert read(text).answers["student"].tolist() == [*ids[:5], ids[4]]


def test_namesakes_with_ids_are_two_and_twins_with_one_address_are_two():
    imported = read("""
        id,student,student id,email,section,question,correct
        1,Sam Lee,11,,8B,a,1
        2,Sam Lee,12,,8C,a,0
        3,Ida Vos,13,vos@example.org,8B,a,0
        4,Ola Vos,14,vos@example.org,8B,a,0
    """)
    assert list(imported.students.index) == ["11", "12", "13", "14"]
    assert imported.students.loc["12"].tolist() == ["Sam Lee", "", "12", "8C", ""]


def test_the_markers_address_does_not_make_one_pupil_of_them_all():
    rows = "".join(f"{name},vos@example.org,a,1\n" for name in ("Ana", "Bo", "Cy"))
    assert list(scores(f"name,marked by,question,correct\n{rows}")) == ["Ana", "Bo", "Cy"]


def test_a_student_column_keeps_its_ids_beside_an_address():
    assert scores("student,email,question,correct\ns1,a@example.org,a,1") == {"s1": [1]}


def test_one_answer_with_two_skills_but_real_repeats_stay():
    answers = read("""
        student,question,skill,correct,time
        Ana,a,Area,1,2026-01-12 09:00
        Ana,a,Ratio,1,2026-01-12 09:00
        Ana,b,area ~~ Ratio~~,0,2026-01-12 09:01
        Ana,b,area ~~ Ratio~~,0,2026-01-12 09:01
    """).answers
    assert answers["skill"].tolist() == ["Area~~Ratio"] * 3


def test_q1_of_two_quizzes_is_two_questions():
    answers = read("student,quiz,question,correct\nAna,Area,Q1,1\nAna,Ratio,Q1,0").answers
    assert answers["question"].tolist() == ["Area: Q1", "Ratio: Q1"]


def test_rows_left_out():
    imported = read("""
        student,role,question,correct
        Ana,Student,a,1

        Ana,Student,b,
        ,Student,a,1
        Mr Vos,Teacher,a,1
        Total,,,14
    """)
    assert dict(imported.left_out[["row", "reason"]].to_numpy()) == {
        0: 'The column "role" is not read',
        4: "Not answered or not graded",
        5: "No pupil is named",
        6: "Staff or a test account, not a pupil",
        7: "A total or average, not a pupil",
    }
    assert list(imported.students.index) == ["Ana"]


def test_a_name_typed_only_once_is_refused():
    with pytest.raises(LogError, match="3 rows have a mark but no pupil"):
        read("student,question,correct\nAna,a,1\n,b,0\n,c,1\n,d,1")


@pytest.mark.parametrize("index", [[5, 5, 1], ["x", "y", "z"], pd.Index([3, 2, 1], name="time_")])
def test_a_dataframe_is_read_like_a_file(index):
    frame = pd.DataFrame(
        {
            "student": [7, 8, np.nan],
            "question": pd.Categorical([" b", "a", "a"]),
            "skill": [None, "Area", None],
            "correct": [True, False, True],
            "time": pd.to_datetime(["2026-01-02", "2026-01-01", None]),
        },
        index=index,
    )
    before = frame.copy()
    answers = read_log(frame).answers
    assert answers.iloc[:, :4].to_numpy().tolist() == [["8", "a", "Area", 0], ["7", "b", "", 1]]
    pd.testing.assert_frame_equal(frame, before)


def test_a_log_reads_back_from_its_own_answers():
    answers = read_log(typed("student,question,score\nAna,a,0.5\nBo,a,1")).answers
    pd.testing.assert_frame_equal(read_log(answers).answers, answers)


def test_open_files_may_be_text_and_are_read_from_the_start():
    file = io.StringIO("student,question,correct\nAna,a,1")
    assert len(read_log(file).answers) == len(read_log(file).answers) == 1


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("no such file.csv", "cannot be opened"),
        ([], "no files"),
        (7, "not int"),
        (io.BytesIO(b" \n"), "is empty"),
        (io.BytesIO(b"%PDF-1.7\n\x00\x01\x02\xff\x00"), "neither text nor a workbook"),
        (pd.DataFrame(), "no graded answers"),
        (pd.DataFrame(columns=["student", "question", "correct"]), "no graded answers"),
        ([pd.DataFrame(), pd.DataFrame()], "^Table: "),
    ],
)
def test_sources_that_hold_no_log(source, cause):
    with pytest.raises(LogError, match=cause):
        read_log(source)


def test_a_zero_beside_an_empty_response_is_no_answer():
    table = "student,question,answer,correct\na,Q1,7,1\na,Q2,5,0\na,Q3,,0\nb,Q1,6,0"
    assert scores(table) == {"a": [1, 0], "b": [0]}
    # Where a right answer has no response either, the responses were not always kept.
    assert scores(table + "\nb,Q3,,1") == {"a": [1, 0, 0], "b": [0, 1]}


@pytest.mark.parametrize(
    ("rows", "questions"), [("1,a\n1,b\n2,", ["1 a", "1 b", "2"]), ("1,A\n2,B", ["1", "2"])]
)
def test_a_part_counts_where_it_divides_a_question(rows, questions):
    lines = (f"Ana,{row},1" for row in rows.splitlines())
    imported = read("\n".join(["student,question,part,correct", *lines]))
    assert imported.answers["question"].tolist() == questions
