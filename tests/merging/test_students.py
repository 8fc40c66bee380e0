import pytest

from livekt_core.importing.merging import merge
from tests.merging.files import grid, imported, rows


def person(**details):
    return details.get("email") or details.get("id") or details["name"], details


def quiz(title, layout, *people):
    marks = {key: "1" for key, _ in people}
    return grid(title, marks, layout=layout, students=dict(people))


ILSA = "Ilsa Varnholt"
SAME = {
    "case and spaces": ({"name": ILSA}, {"name": "ilsa  VARNHOLT"}, "Grid"),
    "last name first": ({"name": ILSA}, {"name": "Varnholt, Ilsa"}, "Canvas"),
    "composed accent": ({"name": "Zoë O’Day"}, {"name": "Zoe\u0308 O'Day"}, "Grid"),
    "name beside an e-mail": ({"name": ILSA, "email": "i@x.org"}, {"name": ILSA}, "Kahoot"),
    "e-mail, new name": (
        {"name": ILSA, "email": "i@x.org"},
        {"name": "Ilsa Drellin", "email": "I@x.org"},
        "Forms",
    ),
    "id alone": ({"name": ILSA, "id": "5101"}, {"id": "5101"}, "Long table"),
    "id, name corrected": ({"name": "Ilza Varnholt", "id": "7"}, {"name": ILSA, "id": "7"}, "Grid"),
    "each tool's own id": ({"name": ILSA, "id": "5101"}, {"name": ILSA, "id": "4071"}, "Canvas"),
}
DIFFERENT = {
    "namesakes' ids": ({"name": ILSA, "id": "1"}, {"name": ILSA, "id": "2"}, "Grid"),
    "namesakes' e-mails": (
        {"name": ILSA, "email": "i@x.org"},
        {"name": ILSA, "email": "i2@x.org"},
        "Forms",
    ),
    "ids collide": ({"name": ILSA, "id": "7"}, {"name": "Tobin Varnholt", "id": "7"}, "Canvas"),
    "register renumbered": ({"name": ILSA, "id": "7"}, {"name": "Tobin Oke", "id": "7"}, "Grid"),
    "names swapped": ({"name": "Lee Kim"}, {"name": "Kim Lee"}, "Grid"),
    "leading zeros": ({"id": "007"}, {"id": "7"}, "Grid"),
}


def two_files(first, second, layout):
    return merge([quiz("A", "Grid", person(**first)), quiz("B", layout, person(**second))])


@pytest.mark.parametrize("case", SAME)
def test_one_student_is_recognised(case):
    log = two_files(*SAME[case])
    assert len(log.roster) == 1
    assert len(log.answers) == 2


@pytest.mark.parametrize("case", DIFFERENT)
def test_two_students_stay_apart(case):
    log = two_files(*DIFFERENT[case])
    assert len(log.roster) == log.answers["student"].nunique() == 2


def test_a_name_that_two_students_have_matches_neither_and_is_added_once():
    namesakes = quiz("A", "Canvas", person(name="Sam Lee", id="1"), person(name="Sam Lee", id="2"))
    by_name = quiz("B", "Grid", person(name="Sam Lee"))
    log = merge([namesakes, by_name, by_name])
    assert rows(log, "student") == [("1",), ("2",), ("Sam Lee",)]


def test_two_namesakes_in_a_file_do_not_both_become_the_known_student():
    namesakes = quiz("B", "Canvas", person(name="Sam Lee", id="1"), person(name="Sam Lee", id="2"))
    assert len(merge([quiz("A", "Grid", person(name="Sam Lee")), namesakes]).roster) == 3


def test_twins_with_one_address_keep_their_own_results():
    def twins(title, layout, *names):
        return quiz(title, layout, *((name, {"name": name, "email": "p@x.org"}) for name in names))

    log = merge([twins("A", "Grid", "Al Oke", "Bo Oke"), twins("B", "Forms", "Oke, Bo", "Oke, Al")])
    assert [student for (student,) in rows(log, "student")] == ["Al Oke", *["Bo Oke"] * 2, "Al Oke"]


@pytest.mark.parametrize("key", ["007", "darrowby", "i@x.org", "Ilsa Varnholt"])
def test_a_bare_student_column_matches_itself(key):
    files = [imported([(key, question, 1)], students={key: {}}) for question in "ab"]
    assert list(merge(files).roster.index) == [key]


def test_details_build_up_and_students_without_answers_are_listed():
    first = grid("A", {ILSA: "1"}, students={"Absent": {"name": "Absent"}})
    second = quiz("B", "Moodle", person(name="Varnholt, Ilsa", email="i@x.org", section="8B"))
    roster = merge([first, second]).roster
    assert list(roster.index) == [ILSA, "Absent"]
    assert list(roster.loc[ILSA]) == [ILSA, "i@x.org", "8B", ""]
