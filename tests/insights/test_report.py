from livekt_core.insights.report import only, parents_report
from tests.insights.helpers import log_of

ROWS = [
    *[("ann", "q1", "Add", 1, "2025-03-03")] * 3,
    *[("ann", "q2", "Ratio", 0, "2025-03-10")] * 3,
    ("ann", "q3", "Surds", 0, "2025-03-10"),
    ("bob", "q9", "Only Bob's", 1, "2025-04-01"),
]
LOG = log_of(
    ROWS, {"ann": {"name": "Ann Lee", "email": "ann@school.example"}, "new": {"name": "Ned"}}
)


def test_the_report_is_of_the_students_own_work():
    report = parents_report(LOG, "ann")
    assert (report.period, report.answers, report.right) == ("3 Mar 2025 to 10 Mar 2025", 7, 3)
    assert (report.going_well, report.to_practise) == (["Add"], ["Ratio"])
    assert report.skills.index.tolist() == ["Add", "Ratio", "Surds"]


def test_a_student_with_no_answers_still_gets_a_report():
    report = parents_report(LOG, "new")
    assert (report.period, report.answers, report.skills.empty) == ("", 0, True)


def test_an_alias_leaves_no_trace_of_who_it_is():
    log = only(LOG, "ann", alias="Pupil 123")
    assert len(log.answers) == 7
    assert "ann" not in (log.answers.to_csv() + log.roster.to_csv()).lower()
