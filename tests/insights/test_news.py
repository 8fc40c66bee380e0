import pytest

from livekt_core.importing.combining import merge
from livekt_core.insights import sentences
from livekt_core.insights.classroom import Classroom
from livekt_core.insights.findings import Flag
from livekt_core.log import Log
from tests.gradebook.files import grid, random_marks
from tests.insights.helpers import by_student, log_of
from tests.insights.weeks import USUAL, sample, sample_table, weeks

GOOD, BAD = "1" * 10, "0100000010"


def said(classroom):
    return {
        one.student: (one.flag, sentences.evidence(one), sentences.action(one))
        for one in classroom.news
    }


def test_a_fall_says_when_it_began_and_what_to_do():
    assert said(weeks(ana=[GOOD, GOOD, BAD, BAD])) == {
        "ana": (
            Flag.FALLEN,
            "4 of 20 right from Week 3 Acids on, after 20 of 20 before.",
            "Ask what has changed, then go over Acids.",
        )
    }


def test_a_rise_is_news_too():
    assert said(weeks(ana=[BAD, BAD, GOOD]))["ana"][:2] == (
        Flag.RISEN,
        "10 of 10 right in Week 3 Acids, after 4 of 20 before.",
    )


@pytest.mark.parametrize("marks", [[GOOD, GOOD, BAD], [GOOD, GOOD, BAD, GOOD]])
def test_a_strong_students_one_bad_topic_is_a_gap(marks):
    flag, evidence, _ = said(weeks(ana=marks))["ana"]
    assert (flag, evidence[:23]) == (Flag.GAP, "2 of 10 right on Acids,")


@pytest.mark.parametrize("marks", [[BAD] * 4, [GOOD] * 4, [USUAL] * 4, [BAD]])
def test_more_of_the_same_is_no_news(marks):
    assert said(weeks(ana=marks)) == {}


def test_a_week_that_was_hard_for_all_is_nobodys_fall():
    assert said(weeks(**{f"s{n}": [GOOD, GOOD, BAD] for n in range(10)})) == {}


def test_only_a_regular_who_missed_the_latest_quiz_is_away():
    found = said(
        weeks(away=[USUAL, USUAL, None], back=[USUAL, None, USUAL], nickname=[None, USUAL, None])
    )
    assert found == {
        "away": (Flag.AWAY, "Did not sit Week 3 Acids.", "Go through Acids with them.")
    }


def away(roster=None, **days):
    rows = [(one, f"q{day}", "", 1, f"2001-03-{day:02}") for one in days for day in days[one]]
    classroom = Classroom(log_of(sorted(rows, key=lambda row: row[4]), roster), by_student())
    return {student: evidence for student, (_, evidence, _) in said(classroom).items()}


def test_without_quizzes_absence_goes_by_the_classs_days():
    assert away(a=[1, 2], b=[1, 2], gone=[1]) == {"gone": "Did not sit 2 Mar 2001."}
    assert away(keen=range(1, 9), b=[1], c=[1]) == {}
    sections = {student: {"section": "X" if student in "abc" else "Y"} for student in "abcde"}
    assert away(sections, a=[1, 2], b=[1, 2], c=[1, 2], d=[1], e=[1]) == {}


def test_the_sample_shows_all_that_was_planted_and_each_figure_can_be_recounted():
    classroom, table = sample(), sample_table()
    news = {one.flag: one for one in classroom.news}
    assert {flag: one.student for flag, one in news.items()} == {
        Flag.FALLEN: "Emeka Marsh",
        Flag.RISEN: "Amara Bennett",
        Flag.GAP: "Ben Rao",
        Flag.AWAY: "Chloe Demir",
    }
    table = table[~table["wording"].isin(classroom.suspect_questions)]
    for change in (news[Flag.FALLEN], news[Flag.RISEN]):
        own = table[table["student"] == change.student]
        sides = own.groupby(own["quiz"].isin(change.quizzes))["correct"].agg(["sum", "size"])
        assert [change.other, change.own] == list(sides.itertuples(index=False))


def test_a_topic_that_has_since_come_right_is_no_gap():
    marks = ["1000010000", "1111111111", "1111111111", "1111111111"]
    classroom = weeks(kyle=marks)
    answers = classroom.log.answers
    is_revision = answers["question"].isin(classroom.quizzes[-1].questions[:2])
    tagged = Log(answers.assign(skill=answers["skill"].mask(is_revision, "Cells")))
    assert [one.flag for one in Classroom(tagged, classroom.model).news] == [Flag.RISEN]


def test_a_long_term_says_where_its_counts_begin():
    term = enumerate([GOOD] * 10 + [BAD] * 2, 1)
    files = [grid(f"Week {n}", random_marks(n, 100, ease=1) | {"ana": marks}) for n, marks in term]
    log = merge(files, regraded=False)
    assert said(Classroom(log, by_student()))["ana"][1] == (
        "4 of 20 right from Week 11 on, after 80 of 80 before, counting from Week 3."
    )
