"""Grids as teachers type them."""

import pandas as pd
import pytest

from livekt_core import LogError, read_log
from livekt_core.importing import ChoiceNeededError, Choices, read_file, template_csv
from tests.importing.helpers import as_xlsx, read, refusal, scores

CLASS = {"Ana": [1, 0, 1], "Bo": [0, 0, 1], "Cy": [1, 1]}
PARTLY = {"Ana": [1, 0.5], "Bo": [0, 1]}


def grid(header="Name,Q1,Q2,Q3", right="1", wrong="0", skipped="", after=("",) * 3):
    rows = ["Ana,{0},{1},{0}", "Bo,{1},{1},{0}", "Cy,{0},{2},{0}"]
    rows = [row.format(right, wrong, skipped) + end for row, end in zip(rows, after, strict=True)]
    return "\n".join([header, *rows, ""])


@pytest.mark.parametrize(
    "pair",
    [
        *("✅❌", "☑☒", "○×", "◯✕", "√x", "✓0", "1x", "ox", "+-", "👍👎", "🟢🔴", "１０"),
        *("JN", "ON", "SN", "RF", "RW", "GF", "CI"),
        *(("TRUE", "FALSE"), ("Oui", "Non"), ("Sí", "no"), ("100%", "0%")),
    ],
)
def test_marks_for_right_and_wrong(pair):
    assert scores(grid(right=pair[0], wrong=pair[1])) == CLASS


@pytest.mark.parametrize("skipped", ["-", "abs", "A", "N/A", "?", "krank", "欠", " ", "–"])
def test_marks_for_no_answer(skipped):
    assert scores(grid(skipped=skipped)) == CLASS


@pytest.mark.parametrize(
    "header",
    [
        ",Q1,Q2,Q3",
        "Alumno/a,P1,P2,P3",
        "Tanuló,1,2,3",
        "8B,1a,1b,2",
        "氏名,問1,問2,問3",
        "Name,1(1),1(2),2(1)",
        "Name,Q1,Q1,Q1",
        "Name,A,B,C",
        "Pupil,Adding,Percentages,Time",
        "Pupil,Mean,Median,Mode",
        "Pupil,Total internal reflection,Lenses,Mirrors",
        "Pupil,12/03,19/03,26/03",
        "Pupil,What is 12 / 4,Half of 8,Name a prime",
        "Quiz 3\nClass:,8B\nName,Q1,Q2,Q3",
        "Name,Questions,,\n,1,2,3",
    ],
)
def test_headers(header):
    assert scores(grid(header)) == CLASS


@pytest.mark.parametrize(
    ("header", "cells"),
    [
        ("Total /3", "2 1 2"),
        ("Score", "2/3 1/3 2/3"),
        ("%", "67 33 67"),
        ("Összesen", "2 1 2"),
        ("", "2 1 2"),
        ("Note", "2 4 2"),
        ("Passed", "Y N Y"),
        ("Gender", "F M F"),
        ("Reading age", "9 11 10"),
        ("Next steps", "revise - ok"),
    ],
)
@pytest.mark.parametrize("questions", ["Q1,Q2,Q3", "Adding,Halving,Sharing"])
def test_other_columns_are_not_questions(header, cells, questions):
    text = grid(f"Name,{questions},{header}", after=[f",{cell}" for cell in cells.split()])
    if "Q1" not in questions and header in ("Reading age", "Next steps"):
        assert refusal(text)
        assert scores(text, questions=questions.split(",")) == CLASS
    else:
        assert scores(text) == CLASS
        assert read(text).left_out["reason"][0].endswith("is not read")


@pytest.mark.parametrize(
    "foot",
    [
        "Total,2,0,3",
        "% correct,67%,0%,100%",
        "Correct,2,0,3",
        "Átlag,0.67,0,1",
        "Összesen,2,0,3",
        ",2,0,3",
        "Min,0,0,1\nMax,1,0,1",
        "Key: 1 = right,,,",
        "\nMarked on Monday,,,",
        "Name,Q1,Q2,Q3",
    ],
)
def test_other_rows_are_not_pupils(foot):
    assert scores(grid() + foot) == CLASS
    assert list(read(grid() + foot).students.index) == list(CLASS)


@pytest.mark.parametrize("name", ["Max", "Mark", "Min", "Sum", "NA", "None", "Max Points-Smith"])
@pytest.mark.parametrize("place", ["{name},1,1\nAna,1,0", "Ana,1,0\n{name},1,1"])
def test_awkward_names_are_pupils(name, place):
    assert scores("Name,Q1,Q2\n" + place.format(name=name)) == {"Ana": [1, 0], name: [1, 1]}


@pytest.mark.parametrize(
    "head",
    [
        "Name,Q1 (2),Q2 (4)",
        "Name,Q1 /2,Q2 /4",
        "Name,Q1/2,Q2/4",
        "Name,Q1 [2 marks],Q2 (max 4)",
        "Name,Q1 (out of 2),Q2 (/4)",
        "Name,Q1 (2 P.),Q2（4点）",
        "Name,Q1,Q2\nOut of,2,4",
        "Name,Q1,Q2\nMax,2,4",
        "Name,Q1,Q2\nMax. Punkte,2,4",
        "Name,Q1,Q2\nTotal marks,2,4",
        "Name,Q1,Q2\nMarks,2,4",
        "Name,Q1,Q2\n,/2,/4",
        "Name,Q1,Q2\n,2,4",
        "Marks available,2,4\nName,Q1,Q2",
    ],
)
def test_maxima(head):
    text = f"{head}\nAna,2,2\nBo,0,4"
    assert scores(text) == PARTLY
    assert set(read(text).answers["question"]) == {"Q1", "Q2"}


@pytest.mark.parametrize(
    "rows",
    [
        "Ana,2/2,2/4\nBo,0/2,4 out of 4",
        "Ana,1,½\nBo,0,1",
        'Ana,1,"0,5"\nBo,0,1',
        "Ana,○,△\nBo,×,◎",
        "Ana,2,2\nBo,0,4\nMax marks,2,4",
    ],
)
def test_partial_credit(rows):
    assert scores(f"Name,Q1,Q2\n{rows}") == PARTLY


def test_chosen_maxima_correct_the_grids_own():
    text = "Name,Q1 (1),Q2 (8)\nAna,1,2\nBo,0,4"
    assert scores(text, full_marks={"Q2": 4}) == PARTLY
    assert scores(text, full_marks=4) == {"Ana": [0.25, 0.5], "Bo": [0, 1]}
    assert scores(text.replace(" (8)", ""), full_marks=4) == PARTLY  # it only fills a gap


def test_marks_without_a_maximum_ask_for_one():
    text = "Name,Q1,Q2\nAna,1,2\nBo,0,4"
    asked = refusal(text)
    assert (asked.choice, asked.options) == ("full_marks", ("Q1", "Q2"))
    assert scores(text, full_marks=[1, 4]) == PARTLY
    assert scores(text, full_marks={"Q2": 4, "Q1": 1}) == PARTLY
    assert scores(text, full_marks=4)["Ana"] == [0.25, 0.5]


@pytest.mark.parametrize(
    "text",
    [
        "Question,Ana,Bo,Cy\n1,1,0,1\n2,0,0,\n3,1,1,1",
        ",Ana,Bo,Cy\nQ1,1,0,1\nQ2,0,0,\nQ3,1,1,1\nTotal,2,1,2",
        "Name,Ana,Bo,Cy\nQ1,✓,✗,✓\nQ2,✗,✗,\nQ3,✓,✓,✓",
        ",Ana,Bo,Cy\n1a,1,0,1\n1b,0,0,\n2,1,1,1",
        "Topic,Ana,Bo,Cy,Average\nAdding,1,0,1,0.67\nHalving,0,0,,0\nSharing,1,1,1,1",
        "Topic,Q,Max,Ana,Bo,Cy\nArea,1,2,2,0,2\nArea,2,1,0,0,\nRatio,3,3,3,3,3",
        "Frage,Lösung,Ana,Bo,Cy\n1,B,B,C,b\n2,A,D,C,\n3,D,D,D,D",
    ],
)
def test_pupils_along_the_top(text):
    assert scores(text) == CLASS


def test_full_names_over_a_long_list_of_topics_are_not_taken_for_questions():
    topics = ["Adding fractions", "Halving numbers", "Sharing sweets", "Long division"]
    text = ",Ana Ruiz,Bo Chen\n" + "\n".join(f"{topic},1,0" for topic in topics)
    assert "rows or the columns" in str(refusal(text))
    assert scores(text, columns={"question": "Column 1"})["Bo Chen"] == [0, 0, 0, 0]


def test_numbers_down_the_side_could_be_either():
    text = ",Ana,Bo,Cy\n1,1,0,1\n2,0,0,\n3,1,1,1"
    assert refusal(text).choice == "columns"
    assert scores(text, columns={"question": "Column 1"}) == CLASS


@pytest.mark.parametrize("label", ["Key", "ANSWER KEY", "Answers", "Correct", "Gabarito", "正解"])
def test_a_key_row_marks_letters(label):
    rows = "Ana,B,C,21\nBo,A,D,21.0\nCy,b,,21"
    assert scores(f"Name,Q1,Q2,Q3\n{label},B,A,21\n{rows}") == CLASS
    assert scores(f"Name,Q1,Q2,Q3\n{rows}\n{label},B,A,21") == CLASS


def test_a_key_over_ticks_is_only_a_reminder():
    assert scores(grid("Name,Q1,Q2,Q3\nKey,B,1,Paris", "✓", "✗")) == CLASS


@pytest.mark.parametrize("key", [["B", "A"], {"Q1": "b", "Q2": "a"}, "BA", "B,A"])
def test_a_typed_key(key):
    text = "Name,Q1,Q2\nAna,B,C\nBo,A,A"
    assert refusal(text).options == ("Q1", "Q2")
    assert scores(text, key=key) == {"Ana": [1, 0], "Bo": [0, 1]}


@pytest.mark.parametrize(
    ("right", "wrong", "choice"),
    [
        ("✓", "", "blanks"),
        ("1", "", "blanks"),
        ("✓", "-", "blanks"),
        ("x", "", "right"),
        ("✓", "○", "right"),
        ("G", "R", "right"),
        ("T", "F", "key"),
        ("1", "2", "full_marks"),
    ],
)
def test_ambiguous_marks_ask_and_are_resolved(right, wrong, choice):
    text = grid(right=right, wrong=wrong, skipped="abs")
    assert refusal(text).choice == choice
    assert scores(text, right=[right], blanks="wrong") == CLASS


def test_blanks_may_be_skipped():
    assert scores(grid(wrong=""), blanks="skipped") == {"Ana": [1, 1], "Bo": [1], "Cy": [1, 1]}


def test_a_typo_is_named():
    assert 'holds "1o", first in row 4 under "Q2"' in str(refusal(grid(skipped="1o")))


@pytest.mark.parametrize(
    "head",
    [
        "Name,Q1,Q2,Q3\nSkill,Area,,Ratio",
        "Topic,Area,area,Ratio\nName,Q1,Q2,Q3",
        ",Area,,Ratio\nName,Q1,Q2,Q3",
        "Name,Area,,Ratio\n,Q1,Q2,Q3",
        "Name,Q1,Q2,Q3\n,Area,Area,Ratio",
    ],
)
def test_skills(head):
    answers = read(grid(head)).answers
    assert dict(answers[["question", "skill"]].to_numpy()) == {
        "Q1": "Area",
        "Q2": "Area",
        "Q3": "Ratio",
    }


def test_responses_and_subtotals_beside_the_marks():
    assert scores("""
        Name,Q1,Q1 mark,Q2 answer,Q2 score,Q1-2 total,Q3,Q3 comment
        Ana,B,1,1,0,1,1,neat
    """) == {"Ana": [1, 0, 1]}


def test_each_class_may_number_its_pupils_from_one():
    assert scores("ID,Name,Q1,Q2\n1,Ana,1,0\n1,Bo,0,1") == {"Ana": [1, 0], "Bo": [0, 1]}


def test_details_of_pupils():
    imported = read("""
        No.,Surname,First name,Class,Group,Q1,Q2
        1,Lee,Sam,8B,1,1,0
        2,Lee,Sam,8B,2,0,0
        3,Ruiz,Ana,8C,1,,
    """)
    assert imported.students[["name", "section", "group"]].to_dict("split")["data"] == [
        ["Sam Lee", "8B", "1"],
        ["Sam Lee", "8B", "2"],
        ["Ana Ruiz", "8C", "1"],
    ]
    assert list(imported.students.index) == ["Sam Lee (8B 1)", "Sam Lee (8B 2)", "Ana Ruiz"]


def test_a_class_goes_question_by_question_and_a_retake_comes_after():
    answers = read("Name,Q1,Q2\nAna,0,0\n ANA,1,1\nBo,1,0", namesakes="retakes").answers
    assert list(answers["student"] + answers["question"]) == [
        *("AnaQ1", "BoQ1", "AnaQ2", "BoQ2"),
        *("AnaQ1", "AnaQ2"),
    ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Ana,1,0,1\nBo,0,0,1", "holds marks where the headings should be"),
        ("Name,Score\nAna,7\nBo,5", "no per-question marks"),
        ("Name,Q1,Q2", "no graded answers"),
        ("Name,Q1,Q2\nAna,,\nBo,,", "no graded answers"),
        ("Name,Q1,Q2\nAna,1,0\nName,Q3,Q4\nAna,0,1", "second table starts in row 3"),
        ("Name,Quiz,Q1,Q2\nAna,Area,1,0\nAna,Ratio,0,1", "about different things"),
        ("Name,Q1,Q2\nAna,1,0\nName,Q1,Q2\nAna,0,1", "holds two tables"),
        ("Name,Q1,Q2,,Name,Q1,Q2\nAna,1,0,,Bo,0,1", "holds two tables"),
        (",Ana,Bo,Cy\nArea,1,0,1\nRatio,0,0,1", "the rows or the columns"),
        ("Name,Q1,Q2\nOut of,1,2\nAna,99,0", 'mark 99 in row 3 under "Q1", where full marks are 1'),
        ("Name,Q1,Q2\nOut of,,2\nAna,1,0", "does not say what full marks are"),
        ("Name,Q1,Q2\nAna,1,0\nBo,x,1", 'holds "x", first in row 3'),
        ("Timestamp,Name,Did you revise?\n2026-01-12 09:00,Ana,Yes", "only responses"),
        ("Name Q1 Q2\nAna 1 0", "single column"),
        ("Ki,Mit,Jó\nAna,1,1\nAna,2,0\nBo,1,1\nBo,2,1", "Choose the columns"),
        ("Name,Q1,Q2\nAna,1,0\nBo,0,5,1", "Row 3 has more cells than the header"),
        ('Name,Q1,Q2\n"Ana,1,0\nBo,0,1', "Line 2 has a quotation mark"),
    ],
)
def test_refusals(text, cause):
    with pytest.raises(LogError, match=cause):
        read(text)


def test_two_sheets_of_marks_ask_which():
    week = [["Name", "Q1", "Q2"], ["Ana", 1, 0]]
    workbook = as_xlsx(Notes=[["Revise"]], Monday=week, Friday=[*week, ["Bo", 1, 1]])
    with pytest.raises(ChoiceNeededError) as asked:
        read_file(workbook)
    assert (asked.value.choice, asked.value.options) == ("sheet", ("Monday", "Friday"))
    friday = read_file(workbook, Choices(sheet="Friday"), name="Week 1.xlsx")
    assert (len(friday.answers), friday.quiz) == (4, "Week 1 (Friday)")


def test_a_dataframe_with_names_as_its_index():
    frame = pd.DataFrame({"Q1": [1, 0], "Q2": [None, 1]}, index=["Ana", "Bo"])
    assert read_log(frame).answers["student"].tolist() == ["Ana", "Bo", "Bo"]


def test_the_template_reads_as_it_looks():
    assert scores(template_csv()) == {"First pupil": [1, 0, 1], "Second pupil": [0, 0.5]}


@pytest.mark.parametrize(
    "foot", ["Lösungsquote,,67%,33%", "Ø,,0.67,0.33", "How many,,2,1", "Average,7B,0.67,0.33"]
)
def test_a_summary_under_ticks_is_no_pupil(foot):
    grid = f"Name,Class,Q1,Q2\nAna,7B,✓,✗\nBo,7B,✓,✓\nCy,7B,✗,✗\n{foot}"
    assert scores(grid) == {"Ana": [1, 0], "Bo": [1, 1], "Cy": [0, 0]}


def test_the_last_pupil_may_have_percentages_where_others_do():
    assert scores("Name,Q1,Q2\nAna,1,0\nBo,1,50%\nCy,50%,75%")["Cy"] == [0.5, 0.75]


def test_a_column_of_maxima_is_no_question():
    assert scores("Name,Area,Ratio,Out of\nAna,1,0,2\nBo,1,1,2") == {"Ana": [1, 0], "Bo": [1, 1]}


def test_abbreviated_question_numbers_and_a_maximum_named_last():
    grid = "Alunno;Es. 1;Es. 2;Gruppo sportivo\nPunteggio max;2;4;\nAna;2;1;no\nBo;1;4;sì"
    assert scores(grid) == {"Ana": [1, 0.25], "Bo": [0.5, 1]}


def test_a_checklist_beside_or_below_the_marks_is_left_out():
    columns = read("Name,Q1,Q2,Homework in?,Calculator\nAna,Y,N,Y,Y\nBo,N,N,N,Y")
    assert set(columns.answers["question"]) == {"Q1", "Q2"}
    assert set(scores("Name,Q1,Q2\nAna,1,0\nBo,0,0\nReteach?,N,Y")) == {"Ana", "Bo"}
    assert set(scores("Name,Q1,Q2\nAna,1,0\nBo,0,0\nSam?,1,0")) == {"Ana", "Bo", "Sam?"}
