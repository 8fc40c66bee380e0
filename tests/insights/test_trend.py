from livekt_core.insights import trend
from tests.insights.helpers import log_of, run_of


def words(**outcomes):
    rows = [row for student, run in outcomes.items() for row in run_of(student, run)]
    return trend.trends(log_of(rows))["trend"].to_dict()


def test_a_trend_is_a_change_against_classmates():
    steady = {f"s{number}": ("10", "01")[number % 2] * 10 for number in range(6)}
    found = words(up="0" * 10 + "1" * 10, down="1" * 10 + "0" * 10, new="101", **steady)
    assert [found[student] for student in ("up", "down", "s0", "new")] == [
        trend.RISING,
        trend.SLIPPING,
        trend.STEADY,
        trend.UNKNOWN,
    ]


def test_harder_questions_for_everyone_are_no_slip():
    found = words(**{f"s{number}": "1" * 10 + "0" * 10 for number in range(10)})
    assert set(found.values()) == {trend.STEADY}
