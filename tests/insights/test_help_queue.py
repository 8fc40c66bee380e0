from itertools import pairwise

import pytest
from hypothesis import given, settings

from livekt_core.insights.help_queue import help_queue
from tests.insights.helpers import log_of, run_of, small_logs


def waiting(log):
    return help_queue(log)["student"].tolist()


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
