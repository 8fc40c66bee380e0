import numpy as np
import pandas as pd

from benchmarks.findings import wrong_keys
from livekt_core import read_log
from livekt_core.insights import sentences
from livekt_core.insights.keys import key_doubts
from tests.insights.helpers import log_of, run_of


def ladder(choice):
    """Twenty students, each better than the last, who all try one more question. A is its key."""
    rows = []
    for rank in range(20):
        rows += [(f"s{rank}", f"q{n}", int(n < rank), "") for n in range(15)]
        rows.append((f"s{rank}", "extra", int(choice(rank) == "A"), choice(rank)))
    return pd.DataFrame(rows, columns=["student", "question", "correct", "response"])


def test_the_answer_that_strong_students_chose_is_named():
    [doubt] = key_doubts(read_log(ladder(lambda rank: "C" if rank > 5 else "AB"[rank % 2])))
    assert (doubt.question, doubt.is_likely) == ("extra", True)
    assert sentences.about_key(doubt).startswith(
        "In all, 3 of 20 were marked right for “A”, and 14 said “C”. Either the key is wrong, or"
    )


def test_an_even_split_is_doubted_only_if_the_strong_are_all_on_one_side():
    assert key_doubts(read_log(ladder(lambda rank: "AC"[rank > 9])))[0].rival == "C"
    assert key_doubts(read_log(ladder(lambda rank: "AC"[rank % 2]))) == []


def test_without_responses_it_shows_in_who_was_marked_right():
    [doubt] = key_doubts(read_log(ladder(lambda rank: "AC"[rank > 5]).drop(columns="response")))
    assert (doubt.strong, doubt.weak, doubt.rival) == ((0, 6), (6, 6), "")


def test_a_hard_question_with_a_popular_mistake_is_not_blamed_on_its_key():
    assert key_doubts(read_log(ladder(lambda rank: "A" if rank > 13 else "C"))) == []


def test_a_question_that_all_missed_still_counts_if_nothing_says_why():
    [doubt] = key_doubts(read_log(ladder(lambda _: "C").drop(columns="response")))
    assert not doubt.is_likely


def test_a_handful_of_students_or_a_contest_raises_no_doubt():
    assert key_doubts(log_of([*run_of("a", "1110"), *run_of("b", "0001")])) == []
    assert (
        key_doubts(log_of([(f"s{n}", "p", "", right) for n in range(30) for right in (0, 1)])) == []
    )


def test_most_mistyped_keys_are_caught_with_few_false_alarms():
    results = pd.DataFrame(map(wrong_keys, range(30)))
    assert np.mean(results[["Caught in the first quiz", "Caught in the sixth quiz"]]) >= 0.85
    assert results["False alarms up to the sixth quiz"].mean() <= 0.02
