import pytest

from livekt_core.insights import sentences
from livekt_core.insights.classroom import Classroom
from livekt_core.insights.findings import Finding, Flag
from livekt_core.insights.risk import common_questions, middle, see_first
from tests.insights.helpers import Scripted, by_student, log_of, run_of


def flagged(rows, flag, model=None, roster=None):
    findings = Classroom(log_of(rows, roster), model or by_student()).findings
    return {one.student: sentences.evidence(one) for one in findings if one.flag is flag}


def everyone(outcomes="10110", students="abcd", skill=""):
    return [row for student in students for row in run_of(student, outcomes, skill)]


def test_struggling_takes_a_record_that_is_behind_the_classs():
    rows = [*run_of("a", "00100"), *everyone("11110", "bcd")]
    assert flagged(rows, Flag.STRUGGLING, by_student(a=0.3)) == {
        "a": "Right first time on 1 of their last 5 questions. Classmates had 80% on the same ones."
    }


def test_hard_questions_do_not_flag_everybody():
    assert flagged(everyone(), Flag.STRUGGLING, Scripted(lambda *_: 0.2)) == {}


def test_a_low_forecast_alone_flags_nobody_who_keeps_up_with_classmates():
    assert flagged(everyone(), Flag.STRUGGLING, by_student(a=0.1)) == {}


def test_nobody_is_behind_on_questions_that_no_classmate_has_tried():
    rows = [*everyone("11110"), *run_of("a", "0" * 9, first=6)]
    assert flagged(rows, Flag.STRUGGLING, by_student(a=0.4)) == {}


def test_common_questions_are_the_latest_that_much_of_the_class_has_tried():
    rows = sorted(everyone("1" * 20), key=lambda row: int(row[1][1:]))
    common = common_questions(log_of([*rows, ("a", "hard", "", 0)]))
    assert common["question"].tolist() == [f"q{number}" for number in range(9, 21)]


def test_few_answers_are_too_little_evidence_and_not_the_middle_of_the_class():
    rows, model = [*everyone(students="a"), *run_of("new", "0000")], by_student(new=0.1, absent=0.2)
    roster = {"absent": {"name": "Abe"}}
    assert flagged(rows, Flag.STRUGGLING, model) == {}
    assert flagged(rows, Flag.TOO_LITTLE_EVIDENCE, model, roster) == {
        "new": "Only 4 answers so far.",
        "absent": "No answers yet.",
    }
    assert middle(Classroom(log_of(rows, roster), model).assessed) == pytest.approx(0.7)


@pytest.mark.parametrize(
    ("outcomes", "stuck"),
    [("0100100100", True), ("1101101101", False), ("010010010", False), ("0000000000111", False)],
)
def test_stuck_is_ten_tries_mostly_wrong_and_without_three_right_in_a_row(outcomes, stuck):
    assert bool(flagged(run_of("a", outcomes, "Ratio"), Flag.STUCK)) == stuck


def test_a_run_counts_within_one_skill_and_an_answer_counts_for_each_of_its_skills():
    rows = []
    for number, right in enumerate("0110010010"):
        rows += [("a", f"r{number}", "Ratio~~Words", int(right)), ("a", f"w{number}", "Words", 1)]
    assert flagged(rows, Flag.STUCK) == {"a": "10 tries at Ratio, and 4 right."}


def test_without_skills_stuck_is_ten_failed_tries_at_one_question():
    rows = [("a", "p1", "", 0)] * 10 + [("b", "p1", "", 0)] * 10 + [("b", "p1", "", 1)]
    assert flagged(rows + run_of("c", "0" * 12), Flag.STUCK) == {
        "a": "10 tries at p1, and 0 right."
    }


def test_a_skill_left_behind_long_ago_no_longer_makes_anyone_stuck():
    rows = [*run_of("a", "0" * 10, "Ratio"), *run_of("a", "1" * 25, "Add", first=11)]
    assert flagged(rows, Flag.STUCK) == {}


def test_a_flag_that_fits_most_of_the_class_is_about_the_class():
    rows = [*everyone("0100100100", "abcde", "Ratio"), *run_of("f", "1" * 10, "Ratio")]
    [finding] = Classroom(log_of(rows), by_student()).class_findings
    assert sentences.about_class(finding).count("5 of the 6 who tried Ratio are stuck")
    assert flagged(rows, Flag.STUCK) == {}


def test_news_leads_and_strugglers_stay_in_view_without_filling_the_list():
    weak = [Finding(f"weak {n}", Flag.STRUGGLING, urgency=-n) for n in range(4)]
    news = [Finding("up", Flag.RISEN), Finding("down", Flag.FALLEN)]
    first, rest = see_first([*weak, *news])
    assert [one.student for one in first] == ["down", "up", "weak 0", "weak 1"]
    assert (rest, see_first(weak)) == (weak[2:], (weak, []))


def test_absentees_do_not_crowd_out_other_news():
    findings = [*(Finding(f"away {n}", Flag.AWAY) for n in range(6)), Finding("up", Flag.RISEN)]
    assert Finding("up", Flag.RISEN) in see_first(findings)[0]


def test_dealing_with_one_flag_leaves_the_students_other():
    findings = [Finding("a", Flag.AWAY), Finding("a", Flag.STUCK)]
    assert see_first(findings, {("a", "inactive")})[0] == findings[1:]
