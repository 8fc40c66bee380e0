import pytest

from livekt_core.insights.classroom import Classroom
from livekt_core.insights.risk import Flag, common_questions, see_first
from tests.insights.helpers import Scripted, by_student, log_of, run_of


def flagged(rows, flag, model=None, roster=None):
    assessed = Classroom(log_of(rows, roster), model or by_student()).assessed
    return assessed.loc[assessed[flag] != "", flag].to_dict()


def everyone(outcomes="10110", students="abcd"):
    return [row for student in students for row in run_of(student, outcomes)]


def test_likely_to_miss_takes_a_low_chance_that_is_also_low_for_the_class():
    model = by_student(a=0.3, b=0.55)
    assert flagged(
        [*run_of("a", "00100"), *everyone("11110", "bcd")], Flag.LIKELY_TO_MISS, model
    ) == {"a": "Right on 1 of their last 5 answers, where classmates get about 4."}


def test_hard_questions_do_not_flag_everybody():
    assert flagged(everyone(), Flag.LIKELY_TO_MISS, Scripted(lambda *_: 0.2)) == {}


def test_a_student_who_is_ahead_on_a_hard_question_is_not_flagged():
    rows = [*everyone(), ("a", "hard", "", 0)]
    model = Scripted(lambda student, question, _: 0.05 if question == "hard" else 0.7)
    classroom = Classroom(log_of(rows), model)
    assert "hard" not in classroom.common["question"].tolist()
    assert not classroom.assessed[Flag.LIKELY_TO_MISS].any()


def test_common_questions_are_the_latest_that_much_of_the_class_has_tried():
    rows = sorted(everyone("1" * 20), key=lambda row: int(row[1][1:]))
    common = common_questions(log_of(rows), leave_out=["q20"])
    assert common["question"].tolist() == [f"q{number}" for number in range(8, 20)]


def test_few_answers_are_too_little_evidence_and_never_likely_to_miss():
    rows, model = [*everyone(), *run_of("new", "0000")], by_student(new=0.1)
    roster = {"absent": {"name": "Abe"}}
    assert flagged(rows, Flag.LIKELY_TO_MISS, model) == {}
    assert flagged(rows, Flag.TOO_LITTLE_EVIDENCE, model, roster) == {
        "new": "Only 4 answers so far.",
        "absent": "No answers yet.",
    }


@pytest.mark.parametrize(
    ("outcomes", "stuck"),
    [("1101101101", True), ("110110110", False), ("0001110000", False), ("0000000000111", False)],
)
def test_stuck_is_ten_tries_without_three_right_in_a_row(outcomes, stuck):
    assert bool(flagged(run_of("a", outcomes, "Ratio"), Flag.STUCK)) == stuck


def test_a_run_counts_within_one_skill_and_an_answer_counts_for_each_of_its_skills():
    rows = []
    for number, right in enumerate("1101101101"):
        rows += [("a", f"r{number}", "Ratio~~Words", int(right)), ("a", f"w{number}", "Words", 1)]
    assert flagged(rows, Flag.STUCK) == {
        "a": "10 tries at Ratio without three right in a row (7 right)."
    }


def test_without_skills_stuck_is_ten_failed_tries_at_one_question():
    rows = [("a", "p1", "", 0)] * 10 + [("b", "p1", "", 0)] * 10 + [("b", "p1", "", 1)]
    assert flagged(rows + run_of("c", "0" * 12), Flag.STUCK) == {
        "a": "10 tries at p1, none of them right."
    }


def on_days(**days):
    rows = [
        (student, f"q{day}", "", 1, f"2001-03-{day:02}")
        for student in days
        for day in days[student]
    ]
    return sorted(rows, key=lambda row: row[4])


def test_inactive_is_judged_by_the_class_and_not_by_today():
    rows = on_days(a=[1, 8, 15], b=[1, 8, 15], c=[1, 8, 15], missed_one=[1, 8], gone=[1])
    assert flagged(rows, Flag.INACTIVE) == {
        "gone": "No answer since 1 Mar 2001; the class went on to 15 Mar 2001."
    }


def test_one_keen_student_makes_nobody_inactive():
    assert flagged(on_days(keen=range(1, 9), b=[1], c=[1]), Flag.INACTIVE) == {}


def test_a_section_that_has_not_met_is_not_inactive():
    rows = on_days(a=[1, 2, 3], b=[1, 2, 3], c=[1, 2, 3], d=[1], e=[1])
    roster = {student: {"section": "X" if student in "abc" else "Y"} for student in "abcde"}
    assert flagged(rows, Flag.INACTIVE, roster=roster) == {}


def test_a_later_answer_without_a_date_is_no_sign_of_absence():
    rows = [*on_days(a=[1, 2, 3], b=[1, 2, 3], c=[1]), ("c", "paper test", "", 1)]
    assert flagged(rows, Flag.INACTIVE) == {}


def test_a_skill_left_behind_long_ago_no_longer_makes_anyone_stuck():
    rows = [*run_of("a", "0" * 10, "Ratio"), *run_of("a", "1" * 25, "Add", first=11)]
    assert flagged(rows, Flag.STUCK) == {}


def test_a_low_forecast_alone_flags_nobody_who_keeps_up_with_classmates():
    assert flagged(everyone(), Flag.LIKELY_TO_MISS, by_student(a=0.1)) == {}


def test_see_first_puts_the_greatest_concern_first_and_skips_what_is_marked():
    rows = [*run_of("a", "01010"), *run_of("b", "00000"), *run_of("c", "11010")]
    rows += [*everyone("11111", "defgh"), *run_of("stuck", "1101101101", "Ratio", first=6)]
    assessed = Classroom(log_of(rows), by_student(a=0.4, b=0.2, c=0.6)).assessed
    listed = see_first(assessed)
    assert list(zip(listed["student"], listed["flag"], strict=True)) == [
        ("b", Flag.LIKELY_TO_MISS),
        ("a", Flag.LIKELY_TO_MISS),
        ("c", Flag.BEHIND_LATELY),
        ("stuck", Flag.STUCK),
    ]
    remaining = see_first(assessed, {("b", "likely_to_miss")}, count=2)
    assert remaining["student"].tolist() == ["a", "c"]


def test_those_who_are_away_do_not_crowd_out_those_who_can_be_seen():
    rows = on_days(**{student: range(1, 7) for student in "abcde"}, x=[1], y=[1], z=[1])
    rows += [("a", "q6", "", 0, "2001-03-06")] * 10 + [("a", "q7", "", 0, "2001-03-06")] * 10
    listed = see_first(Classroom(log_of(rows), by_student()).assessed, count=2)
    assert set(listed["flag"]) == {Flag.INACTIVE, Flag.STUCK}
