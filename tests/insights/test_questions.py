import numpy as np
import pytest

from livekt_core.insights.questions import CHECK_KEY, VERY_HARD, question_report
from tests.insights.helpers import log_of, run_of


def ladder(extra):
    """Twelve students, each one question better than the last, who all try one `extra` question."""
    rows = []
    for rank in range(12):
        rows += run_of(f"s{rank}", "1" * rank + "0" * (11 - rank))
        rows.append((f"s{rank}", "extra", "", int(extra(rank))))
    return log_of(rows)


def test_a_question_that_strong_students_miss_comes_first_with_a_warning():
    report = question_report(ladder(lambda rank: rank < 4))
    assert report.index[0] == "extra"
    assert report.loc["extra", ["strong", "weak", "warning"]].tolist() == [0, 1, CHECK_KEY]
    assert report.loc["extra", "discrimination"] < -0.5
    assert (report["warning"] == CHECK_KEY).sum() == 1


def test_a_hard_question_is_not_blamed_on_its_key():
    assert question_report(ladder(lambda rank: rank > 8)).loc["extra", "warning"] == ""
    assert question_report(ladder(lambda rank: False)).loc["extra", "warning"] == VERY_HARD


def test_difficulty_counts_first_tries_only():
    log = log_of([("a", "q", "", 0), ("a", "q", "", 1), ("a", "q", "", 1), ("b", "q", "", 1)])
    assert question_report(log).loc["q", ["students", "right"]].tolist() == [2, pytest.approx(0.5)]


def test_a_handful_of_students_gives_no_discrimination_and_no_warning():
    report = question_report(log_of([*run_of("a", "1110"), *run_of("b", "0001")]))
    assert np.isnan(report["discrimination"]).all()
    assert not report["warning"].any()


def test_one_lucky_weak_student_raises_no_alarm():
    assert question_report(ladder(lambda rank: rank == 3)).loc["extra", "warning"] == VERY_HARD
