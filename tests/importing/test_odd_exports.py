"""Tools' files as ordinary classes leave them, where a plain reading would lose answers."""

import pytest

from livekt_core.errors import ChoiceNeededError, LogError
from livekt_core.importing import Choices, read_file
from tests.importing.helpers import as_xlsx, read, refusal, rows_of, scores

GRID = [["Name", "Q1", "Q2"], ["Ana", 1, 0], ["Bo", 1, 1]]
BRIGHTSPACE = (
    "Username,FirstName,LastName,Attempt #,Attempt Start,Attempt End,Section #,Q #,Q Type,"
    "Q Title,Q Text,Bonus?,Difficulty,Answer,Answer Match,Score,Out Of"
)
BLACKBOARD = "Username,Question ID,Question,Answer,Possible Points,Auto Score,Manual Score"
ZIPGRADE = "QuizName,FirstName,LastName,StudentID,Key Version,Stu1,PriKey1,Points1,Mark1"


def given(*lines, columns=("response", "score")):
    return read("\n".join(lines)).answers[list(columns)].to_numpy().tolist()


def brightspace(*rows):
    start = "{0},{0},Lee,1,3/17/2026 9:10,3/17/2026 9:35,,1,MC,,Which?,FALSE,1,{1},{2},{3},1"
    return given(BRIGHTSPACE, *(start.format(*row) for row in rows))


@pytest.mark.parametrize(
    "other",
    [
        [["student", "question", "correct"], ["Ana", "Q1", 1]],
        [["Name", "Q1", "Q2"], ["Ana", 3, 0], ["Bo", 2, 4]],
    ],
    ids=["another layout", "one that needs its maxima"],
)
def test_no_sheet_of_results_outranks_another(other):
    with pytest.raises(ChoiceNeededError, match="results on the sheets"):
        read_file(as_xlsx(Marks=GRID, Other=other))


def test_sheets_without_results_are_named_and_need_no_question():
    skills = [["Question", "Skill"], ["Q1", "Area"], ["Q2", "Ratio"]]
    workbook = as_xlsx(Marks=GRID, Skills=skills, Next=[["Name", "Q1", "Q2"], ["Ana"], ["Bo"]])
    assert read_file(workbook).guesses == ('Sheets that are not read: "Skills" and "Next".',)
    assert len(read_file(workbook, Choices(sheet="marks ")).answers) == 4


def test_brightspace_keeps_typed_answers_that_are_wrong():
    rows = [("Ana", "aorta", "aorta", 1), ("Bo", "vein", "", 0), ("Cy", "vein", "", 0)]
    assert brightspace(*rows) == [["aorta", 1], ["vein", 0], ["vein", 0]]


@pytest.mark.parametrize(("yes", "no"), [("Checked", "UnChecked"), ("Coché", "Non coché")])
def test_brightspace_knows_which_of_two_options_was_chosen(yes, no):
    rows = [("Ana", "+", yes, 1), ("Ana", "-", no, 1), ("Bo", "+", no, 0), ("Bo", "-", yes, 0)]
    assert brightspace(*rows) == [["+", 1], ["-", 0]]


def test_brightspaces_weighted_grades_are_no_questions():
    points, weighted = (f"Quiz {one} Grade <Numeric MaxPoints:5>" for one in ("Points", "Weighted"))
    assert scores(f"Username,{points},{weighted},End\nana,2,4,#\nbo,5,10,#") == {
        "ana": [0.4],
        "bo": [1],
    }
    with pytest.raises(LogError, match="only weighted grades"):
        read(f"Username,{weighted},End\nana,4,#\nbo,10,#")


def test_open_edx_reads_a_problem_that_all_got_right_or_whose_maximum_varies():
    assert scores("""
        Username,A (Earned),A (Possible),B (Earned),B (Possible),C (Earned),C (Possible)
        ana,1.0,1.0,2.0,2.0,0.0,1.0
        bo,Not Attempted,1.0,1.5,3.0,1.0,1.0
    """) == {"ana": [1, 1, 0], "bo": [0.5, 1]}


def test_zipgrade_keeps_two_names_under_one_id_apart_and_versions_too():
    papers = ["Forces,Ana,Lee,100,A,B,B,1,C", "Forces,Eli,Gray,100,B,B,A,0,X"]
    assert given(ZIPGRADE, *papers, columns=("student", "question")) == [
        ["Ana Lee (100)", "Q1 A"],
        ["Eli Gray (100)", "Q1 B"],
    ]


@pytest.mark.parametrize(
    ("first", "second", "labels"),
    [
        ("Name it.", "Name it.", ["Name it. (1)", "Name it. (2)"]),
        ('<img src="x/a.png">', '<img src="x/b.png">', ["[a.png]", "[b.png]"]),
        ("Find 2<sup>3</sup>", "Find 23", ["Find 2^3", "Find 23"]),
    ],
)
def test_blackboard_tells_like_questions_apart(first, second, labels):
    rows = [
        f"{pupil},Question ID {place},{wording},-,1,0,"
        for pupil in ("ana", "bo")
        for place, wording in enumerate([first, second], 1)
    ]
    assert given(BLACKBOARD, *rows, columns=["question"]) == [[label] for label in labels] * 2


def test_plickers_own_columns_are_no_questions():
    text = """
        Card Number,First name,Last Name,Score,Correct,Answered,Which is a fuel?
        ,,,,,,B
        1,Ana,Lee,100%,1,1,B
        2,Ana,Lee,0%,0,1,C
        3,Bo,Cho,0%,0,1,A
        4,Cy,Fox,0%,0,1,A
    """
    assert scores(text) == {"Ana Lee (1)": [1], "Ana Lee (2)": [0], "Bo Cho": [0], "Cy Fox": [0]}


def test_iclicker_takes_any_of_several_right_answers_and_asks_for_a_missing_key():
    text = """
        Question,,,Question 1,Score
        Start Time,,,10:00:05,
        Stop Time,,,10:01:05,
        Correct Answer,,,"{}",
        #0A1B2C3D,,,C,1
        #0A1B2C3E,,,A,0
    """
    assert list(scores(text.format("B,C")).values()) == [[1], [0]]
    assert "no answer key" in str(refusal(text.format("")))


def test_kahoot_players_whose_names_differ_in_case_are_two():
    rows = rows_of("kahoot_report.xlsx")
    column = rows[0].index("Player")
    one, other, *_ = players = list(dict.fromkeys(row[column] for row in rows[1:]))
    for row in rows:
        row[column] = {one: "Sam", other: "sam"}.get(row[column], row[column])
    assert len(read_file(as_xlsx(rows)).students) == len(players)


@pytest.mark.parametrize(
    ("again", "is_asked"), [("09:02", True), ("09:09", False), ("14:00", False)]
)
def test_a_name_that_comes_again_while_the_class_is_at_work_may_be_two_pupils(again, is_asked):
    text = f"""
        Timestamp,Name,Q1
        2026-03-20 09:01,Sam Lee,1
        2026-03-20 09:05,Ana Ruiz,1
        2026-03-20 {again},Sam Lee,0
    """
    if is_asked:
        assert refusal(text).choice == "namesakes"
    else:
        assert scores(text)["Sam Lee"] == [1, 0]
