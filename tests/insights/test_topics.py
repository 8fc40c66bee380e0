import pandas as pd
import pytest

from livekt_core import read_log
from livekt_core.insights.topics import suggested_topics, topic_of, with_topics

CELLS = ["Name the part of a cell that holds DNA", "Which part of a plant cell makes food?"]
FORCES = [
    "What is the unit of force?",
    "Which force pulls a ball down?",
    "What force slows a sledge?",
]


def log_with(*quizzes, skill=""):
    rows = [
        ("ana", title, f"Q{n}", wording, skill if wording == CELLS[0] else "", 1)
        for title, wordings in quizzes
        for n, wording in enumerate(wordings, 1)
    ]
    return read_log(
        pd.DataFrame(rows, columns=["student", "quiz", "question", "wording", "skill", "correct"])
    )


@pytest.mark.parametrize(
    ("title", "topic"),
    [
        ("Week 5 Solving equations(1-27)", "Solving equations"),
        ("Ratio_quiz", "Ratio"),
        ("Week 1", "Week 1"),
    ],
)
def test_a_titles_topic(title, topic):
    assert topic_of(title) == topic


def test_a_title_is_the_topic_until_the_teacher_says_otherwise():
    log = log_with(("Week 1 Biology", CELLS), skill="Nucleus")
    assert with_topics(log).answers["skill"].tolist() == ["Nucleus", "Biology"]


def test_a_revision_question_is_sent_back_to_its_topic_and_the_rest_stay():
    log = log_with(
        ("Week 1 Cells", CELLS), ("Week 2 Forces", [*FORCES, "Which part of a cell holds water?"])
    )
    assert suggested_topics(log) == {"Week 2 Forces: Q4": "Cells"}


def test_a_tag_spreads_to_like_questions():
    log = log_with(
        ("Test", [CELLS[0], "Name the part of a cell that holds sap", *FORCES]), skill="Organelles"
    )
    assert suggested_topics(log) == {"Test: Q2": "Organelles"}


def test_like_questions_within_a_quiz_make_a_finer_topic():
    solving, factorising = (
        [f"{verb} {n}x + {n + 3}{end}" for n in (2, 4, 6)]
        for verb, end in (("Solve", " = 20"), ("Factorise", "y"))
    )
    assert set(suggested_topics(log_with(("Algebra", solving + factorising))).values()) == {
        "Algebra: solve",
        "Algebra: factorise",
    }
