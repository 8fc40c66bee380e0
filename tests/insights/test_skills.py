import pandas as pd

from livekt_core.insights import skills
from livekt_core.insights.classroom import Classroom
from tests.insights.helpers import Scripted, by_student, log_of, run_of


def test_groups_are_small_stay_in_their_section_and_share_no_helper():
    weak = {f"w{number}": 0.2 + number / 100 for number in range(6)}
    rows = [row for student in weak for row in run_of(student, "00", "Ratio")]
    rows += [
        *run_of("ace", "1" * 12, "Ratio"),
        *run_of("lucky", "00", "Ratio"),
        *run_of("once", "0", "Ratio"),
    ]
    classroom = Classroom(log_of(rows), by_student(**weak, ace=0.9, lucky=0.95, once=0.1))
    sections = pd.Series("A", index=classroom.log.roster.index).mask(lambda s: s.index == "w5", "B")

    (lesson,) = skills.what_to_reteach(classroom.skill_chances, sections)

    assert (lesson.skill, lesson.in_need, lesson.tried) == ("Ratio", 6, 9)
    assert lesson.groups == [
        skills.Group("A", ["w0", "w1"], "ace"),
        skills.Group("A", ["w2", "w3", "w4"], None),
        skills.Group("B", ["w5"], None),
    ]


def test_a_poor_record_needs_help_unless_the_chance_has_since_become_good():
    rows = [*run_of("shaky", "0001", "Ratio"), *run_of("recovered", "0000111", "Ratio")]
    classroom = Classroom(log_of(rows), by_student(shaky=0.6, recovered=0.8))
    (lesson,) = skills.what_to_reteach(classroom.skill_chances, classroom.log.roster["section"])
    assert lesson.groups == [skills.Group("", ["shaky"], None)]


def test_the_weakest_skills_are_among_those_that_the_student_has_tried():
    rows = [("a", "q1", "Add", 1), ("a", "q2", "Ratio", 0), ("b", "q3", "Surds", 0)]
    model = Scripted(lambda _, __, skill: {"Add": 0.8, "Ratio": 0.4, "Surds": 0.1}[skill])
    assert skills.weakest_skills(Classroom(log_of(rows), model).skill_chances, "a") == ["Ratio"]


def test_practice_is_nearest_the_target_and_skips_what_is_solved_suspect_or_off_topic():
    log = log_of(
        [
            *run_of("b", "111111111", "Ratio"),
            ("b", "q10", "Add", 1),
            *run_of("a", "01", "Ratio", first=6),
        ]
    )
    reading = Scripted(lambda _, question, __: int(question[1:]) / 10).read(log)
    candidates = skills.practice_candidates(log, reading, "a", ["Ratio"], leave_out=["q8"])

    assert skills.nearest(candidates, count=1)[["question", "tried"]].to_numpy().tolist() == [
        ["q6", True]
    ]
    assert skills.nearest(candidates, 0.99, count=2)["question"].tolist() == ["q9", "q6"]


def test_a_topic_of_one_question_that_all_missed_is_retaught_to_all_who_tried_it():
    rows = [(f"s{n}", "q", "Surds", 0) for n in range(20)]
    classroom = Classroom(log_of(rows), by_student())
    (lesson,) = skills.what_to_reteach(classroom.skill_chances, classroom.log.roster["section"])
    assert (lesson.in_need, lesson.tried) == (20, 20)
