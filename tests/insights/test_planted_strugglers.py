"""Are the students whom we made weak flagged, as they would be in the gradebook's bottom five?"""

import numpy as np

from livekt_core.insights.classroom import Classroom
from livekt_core.insights.findings import Flag
from livekt_core.models import load_model
from tests.insights.helpers import log_of

STUDENTS, PLANTED, ANSWERS, SKILLS = 30, 5, 24, 4
STRUGGLERS = {f"s{number}" for number in range(PLANTED)}


def planted_class(seed, different_questions):
    """With different questions, each student takes a stretch of a bank that runs easy to hard."""
    rng = np.random.default_rng(seed)
    ability = np.r_[rng.normal(-1.0, 0.3, PLANTED), rng.normal(0.8, 0.6, STUDENTS - PLANTED)]
    knack = rng.normal(0, 0.3, (STUDENTS, SKILLS))
    if different_questions:
        difficulty = np.linspace(-3, 3, 2 * ANSWERS)
        starts = rng.integers(0, ANSWERS + 1, STUDENTS)
        tasks = [start + rng.permutation(ANSWERS) for start in starts]
    else:
        difficulty = rng.normal(0, 1, ANSWERS)
        tasks = [range(ANSWERS)] * STUDENTS
    rows = []
    for step in range(ANSWERS):
        for student in rng.permutation(STUDENTS):
            question = tasks[student][step]
            margin = ability[student] + knack[student, question % SKILLS] - difficulty[question]
            right = rng.random() < 1 / (1 + np.exp(-margin))
            rows.append((f"s{student}", f"q{question}", f"k{question % SKILLS}", right))
    return log_of(rows)


def shares_found(different_questions, classes=30):
    """The share of planted strugglers among the first five flagged, and in the bottom five."""
    ours = gradebook = 0
    for seed in range(classes):
        log = planted_class(seed, different_questions)
        findings = Classroom(log, load_model()).findings
        flagged = [one.student for one in findings if one.flag is Flag.STRUGGLING]
        ours += len(STRUGGLERS & set(flagged[:PLANTED]))
        percent = log.answers.groupby("student", sort=False)["correct"].mean()
        gradebook += len(STRUGGLERS & set(percent.nsmallest(PLANTED).index))
    return ours / (classes * PLANTED), gradebook / (classes * PLANTED)


def test_on_one_shared_quiz_it_finds_as_many_as_percent_correct():
    # Here the share right is all that there is to know, so only luck can part the two.
    ours, gradebook = shares_found(different_questions=False)
    assert ours >= gradebook - 0.03


def test_on_questions_of_different_difficulty_it_finds_clearly_more():
    ours, gradebook = shares_found(different_questions=True)
    assert ours >= gradebook + 0.10


if __name__ == "__main__":
    for different in (False, True):
        found = "{:.1%} against {:.1%}".format(*shares_found(different, classes=300))
        print(f"{'Different' if different else 'The same'} questions: {found}")
