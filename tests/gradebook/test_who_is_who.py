import io

import pytest

from livekt_core import read_log
from livekt_core.errors import ChoiceNeededError, LogError
from livekt_core.gradebook.placing import Corrections
from livekt_core.importing import read_roster
from livekt_core.importing.combining import merge
from livekt_core.store import Store
from tests.gradebook.files import grid, imported, read, rows


def person(**details):
    return details.get("email") or details.get("id") or details["name"], details


def quiz(title, layout, *people):
    marks = {key: "1" for key, _ in people}
    return grid(
        title, marks, f"2026-03-{ord(title[0]) - 60:02}", layout=layout, students=dict(people)
    )


ILSA = "Ilsa Varnholt"
SAME = {
    "case and spaces": ({"name": ILSA}, {"name": "ilsa  VARNHOLT"}, "Grid"),
    "last name first": ({"name": ILSA}, {"name": "Varnholt, Ilsa"}, "Canvas"),
    "composed accent": ({"name": "Zoë O’Day"}, {"name": "Zoe\u0308 O'Day"}, "Grid"),
    "name beside an e-mail": ({"name": ILSA, "email": "i@x.org"}, {"name": ILSA}, "Kahoot"),
    "id alone": ({"name": ILSA, "id": "5101"}, {"id": "5101"}, "Long table"),
    "each tool's own id": ({"name": ILSA, "id": "5101"}, {"name": ILSA, "id": "4071"}, "Canvas"),
}
UNCLEAR = {
    "e-mail, another name": (
        {"name": ILSA, "email": "i@x.org"},
        {"name": "Zoe Varnholt", "email": "I@x.org"},
        "Forms",
    ),
    "id, a word in common": (
        {"name": "Ben Chen", "id": "2"},
        {"name": "Anna Chen", "id": "2"},
        "Grid",
    ),
    "long id, another name": (
        {"name": ILSA, "id": "S5101"},
        {"name": "Bo Li", "id": "S5101"},
        "Moodle",
    ),
    "name, another id": ({"name": ILSA, "id": "1"}, {"name": ILSA, "id": "2"}, "Grid"),
    "name, another e-mail": (
        {"name": ILSA, "email": "i@x.org"},
        {"name": ILSA, "email": "i2@x.org"},
        "Forms",
    ),
    "name, another section": (
        {"name": ILSA, "section": "8A"},
        {"name": ILSA, "section": "8B"},
        "Grid",
    ),
}
DIFFERENT = {
    "accents": ({"name": "Lê Hà"}, {"name": "Lê Hạ"}, "Grid"),
    "only a name in common": (
        {"name": ILSA, "email": "i@x.org", "id": "5101"},
        {"name": ILSA, "email": "i2@x.org", "id": "5102"},
        "Grid",
    ),
    "register renumbered": ({"name": ILSA, "id": "7"}, {"name": "Tobin Oke", "id": "7"}, "Grid"),
    "names swapped": ({"name": "Lee Kim"}, {"name": "Kim Lee"}, "Grid"),
    "leading zeros": ({"id": "007"}, {"id": "7"}, "Grid"),
}


def two_files(first, second, layout, **decisions):
    return merge(
        [quiz("A", "Grid", person(**first)), quiz("B", layout, person(**second))], **decisions
    )


@pytest.mark.parametrize("case", SAME)
def test_one_student_is_recognised(case):
    log = two_files(*SAME[case])
    assert len(log.roster) == 1
    assert len(log.answers) == 2


@pytest.mark.parametrize("case", DIFFERENT)
def test_two_students_stay_apart(case):
    log = two_files(*DIFFERENT[case])
    assert len(log.roster) == log.answers["student"].nunique() == 2


@pytest.mark.parametrize("case", UNCLEAR)
def test_whatever_disagrees_is_asked_about(case):
    with pytest.raises(
        ChoiceNeededError, match=r"could be .*same .*another .*someone new"
    ) as asked:
        two_files(*UNCLEAR[case])
    key, student = asked.value.options
    assert len(two_files(*UNCLEAR[case], pupils={key: student}).roster) == 1
    assert len(two_files(*UNCLEAR[case], pupils={key: None}).roster) == 2


@pytest.mark.parametrize("case", UNCLEAR)
@pytest.mark.parametrize("is_same", [True, False])
def test_the_decision_is_remembered(case, is_same):
    (first, second, layout), store = UNCLEAR[case], Store()
    (known, _), (key, _) = person(**first), person(**second)
    saved, _ = store.add_as_class("8B", [quiz("A", "Grid", person(**first))])
    decided = Corrections(students={key: known if is_same else None})
    store.add(saved.id, [quiz("B", layout, person(**second))], [decided])
    store.add(saved.id, [quiz("C", layout, person(**second)), quiz("D", "Grid", person(**first))])
    a, b, c, d = store.load(saved.id).answers["student"]
    assert (a == d, b == c, a == b) == (True, True, is_same)


def test_a_renumbered_register_goes_by_names():
    files = [
        read("ID,Name,Q1\n1,Amy Adler,1\n2,Ben Chen,1\n3,Dana Frost,0\n4,Eli Gill,1", "1.csv"),
        read("ID,Name,Q1\n1,Amy Adler,0\n2,Anna Chen,0\n3,Ben Chen,1\n4,Dana Frost,1", "2.csv"),
    ]
    log = merge(files)
    marks = log.answers.groupby(log.answers["student"].map(log.roster["name"]))["correct"]
    assert marks.agg(list).to_dict() == {
        "Amy Adler": [1, 0],
        "Anna Chen": [0],
        "Ben Chen": [1, 1],
        "Dana Frost": [0, 1],
        "Eli Gill": [1],
    }


def test_a_class_that_moves_up_a_year_keeps_its_pupils():
    def year(title, section):
        return quiz(title, "Grid", *(person(name=f"{n} Oke", section=section) for n in "ABCD"))

    assert len(merge([year("A", "8B"), year("B", "9B")]).roster) == 4


def test_a_name_that_two_students_have_is_asked_about_every_time():
    namesakes = quiz("A", "Canvas", person(name="Sam Lee", id="1"), person(name="Sam Lee", id="2"))
    store, weeks = Store(), [quiz(title, "Grid", person(name="Sam Lee")) for title in "BC"]
    saved, _ = store.add_as_class("8B", [namesakes])
    store.add(saved.id, weeks[:1], [Corrections(students={"Sam Lee": "2"})])
    assert store.add(saved.id, weeks[:1]).new == 0
    with pytest.raises(ChoiceNeededError) as asked:
        store.add(saved.id, weeks[1:])
    assert asked.value.options == ("Sam Lee", "1", "2")


def test_two_people_of_a_file_never_become_one_student():
    namesakes = quiz("B", "Canvas", person(name="Sam Lee", id="1"), person(name="Sam Lee", id="2"))
    files = [quiz("A", "Grid", person(name="Sam Lee")), namesakes]
    with pytest.raises(ChoiceNeededError):
        merge(files)
    assert len(merge(files, pupils={"2": "Sam Lee"}).roster) == 2
    with pytest.raises(LogError, match="cannot both be"):
        merge(files, pupils={"1": "Sam Lee", "2": "Sam Lee"})


def test_a_class_list_names_pupils_who_are_known_only_by_e_mail():
    marks, listed = (
        "Email,Q1\nana@x.org,1\nbo@x.org,0",
        "Name,Email\nAna Ruiz,ANA@x.org\nCy,c@x.org",
    )
    for texts in ((marks, listed), (listed, marks)):
        log = read_log(list(map(io.StringIO, texts)))
        assert sorted(log.roster["name"]) == ["Ana Ruiz", "Cy", "bo@x.org"]
        assert rows(log, "question", "correct") == [("Q1", 1), ("Q1", 0)]


def test_a_list_with_other_columns_is_a_class_list_only_if_the_teacher_says_so():
    listed = "Name,Email,Trip paid\nAna Ruiz,ana@x.org,Y\nBo Li,bo@x.org,N"
    with pytest.raises(LogError):
        read_log([io.StringIO("Email,Q1\nana@x.org,1"), io.StringIO(listed)])
    roster = read_roster(io.StringIO(listed))
    assert (list(roster.students["name"]), len(roster.left_out)) == (["Ana Ruiz", "Bo Li"], 1)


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


def test_a_class_list_ties_a_file_of_names_to_a_file_of_e_mails():
    texts = ["Name,Q1\nAna Ruiz,1\nBo Li,0", "Email,Q2\na@x.org,0\nb@x.org,0"]
    listed = "Name,Email\nAna Ruiz,a@x.org\nBo Li,b@x.org"
    assert len(read_log(list(map(io.StringIO, [*texts, listed]))).roster) == 2

    store, roster = Store(), read_roster(io.StringIO(listed))
    saved, _ = store.add_as_class("8B", list(map(read, texts)))
    links = dict(one.link for one in store.preview(saved.id, [roster]).files[0].matches.values())
    store.add(saved.id, [roster], [Corrections(merges=links)])
    assert store.load(saved.id).answers["student"].value_counts().to_dict() == {
        "Ana Ruiz": 2,
        "Bo Li": 2,
    }


def test_a_merged_nickname_beside_the_name_is_asked_about():
    store = Store()
    saved, _ = store.add_as_class("8B", [grid("A", {"Sam Jones": "1"}), grid("B", {"Sam": "0"})])
    store.merge_students(saved.id, "Sam", "Sam Jones")
    with pytest.raises(ChoiceNeededError):
        store.add(saved.id, [grid("C", {"Sam Jones": "0", "Sam": "1"})])
