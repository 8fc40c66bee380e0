import io
from itertools import pairwise

import pytest
from hypothesis import given, settings

from livekt_core import read_log
from livekt_core.insights.live_lesson import Lesson, can_be_replayed
from tests.insights.helpers import log_of, run_of, small_logs


def waiting(log):
    return [one.student for one in Lesson(log).queue()]


@pytest.mark.parametrize(
    ("outcomes", "waits"),
    [
        ("00", False),
        ("000", True),
        ("0010", True),
        ("0001", True),
        ("0001010", True),
        ("00011", False),
    ],
)
def test_three_misses_in_four_join_and_only_two_right_in_a_row_leave(outcomes, waits):
    assert bool(waiting(log_of(run_of("a", outcomes)))) == waits


def test_whoever_has_waited_longest_stays_first():
    assert waiting(log_of([*run_of("z", "000"), *run_of("a", "00000"), *run_of("z", "10")])) == [
        "z",
        "a",
    ]


def test_an_earlier_lesson_leaves_nobody_waiting():
    yesterday = [(*row, "2025-03-03 09:00") for row in run_of("a", "000")]
    assert waiting(log_of([*yesterday, ("b", "q1", "", 1, "2025-03-04 09:00")])) == []


@settings(max_examples=20)
@given(small_logs)
def test_a_new_answer_never_reorders_those_who_wait(log):
    queues = [waiting(log.first(count)) for count in range(1, len(log.answers) + 1)]
    for before, after in pairwise(queues):
        assert [one for one in before if one in after] == [one for one in after if one in before]


def test_the_most_missed_question_is_one_that_students_are_on_now():
    rows = [f"s{n},early,0,x" for n in range(4)]
    rows += [f"s{n},{question},1,y" for question in "abc" for n in range(4)]
    rows += ["s0,now,0,2/5", "s1,now,0,2/5", "s2,now,0,1/6", "s3,now,1,5/6"]
    log = read_log(io.StringIO("\n".join(["student,question,correct,response", *rows])))
    missed = Lesson(log).most_missed
    assert (missed.question, missed.record) == ("now", (1, 4))
    assert (missed.wrong[0].response, missed.wrong[0].students) == ("2/5", ["s0", "s1"])


@pytest.mark.parametrize(
    ("text", "is_offered"),
    [
        ("Pupil,Q1,Q2,Q3\nAnn,1,0,1\nBob,0,0,1", False),
        ("Pupil,Time,Q1,Q2,Q3\nAnn,2026-03-02 09:00,1,0,1\nBob,2026-03-02 09:04,0,0,1", False),
        ("student,question,correct,time\nA,x,1,2026-03-02 09:00\nA,y,0,2026-03-02 09:01", True),
    ],
)
def test_a_finished_quiz_is_not_replayed(text, is_offered):
    assert can_be_replayed(read_log(io.StringIO(text))) == is_offered
