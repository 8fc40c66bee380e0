import json

import pytest

from tests.gradebook.files import grid, imported, random_marks, read, rows

ILSA = {"name": "Ilsa Värnholt", "email": "iv2031@example.org", "id": "S35707"}
TRACES = ["ilsa", "rnholt", "iv2031", "s35707", "speedy_otter", "izzy"]


def traces(folder):
    """Those of `TRACES` that are in the name or the bytes of any file."""
    paths = [path for path in folder.rglob("*") if path.is_file()]
    held = b"".join(path.name.encode() + path.read_bytes() for path in paths).lower()
    return [trace for trace in TRACES if trace.encode() in held]


def erase_wholly(store, class_id, student):
    store.erase_student(class_id, student, store.titles_naming(class_id, student))


def with_ilsa(title, seed):
    marks = {ILSA["email"]: "1010101010", **random_marks(seed)}
    return grid(title, marks, students={ILSA["email"]: ILSA})


@pytest.fixture
def ilsa(store, class_id):
    """A student whose details have reached every place that can hold text."""
    student = ILSA["email"]
    for week in range(8):
        store.add(class_id, [with_ilsa(f"Week {week}", week)])
    store.undo(class_id, store.add(class_id, [with_ilsa("Ilsa's undone", 9)]).import_id)
    store.add(class_id, [grid("Resit for VÄRNHOLT_ilsa", {"Värnholt, Ilsa": "1"})])
    store.add(class_id, [grid("Pair work S35707 IlsaVärnholt", {"Pupil 1": "1"})])
    store.add(class_id, [imported([("Pupil 2", "Was Ilsa Värnholt right?", 1)])])
    store.add(class_id, [grid("Kahoot", {"speedy_otter": "1", "Pupil 3": "0"}, layout="Kahoot")])
    store.merge_students(class_id, "speedy_otter", student)
    store.edit_students(class_id, {student: {"name": "Izzy"}, "Pupil 1": {"group": student}})
    store.set_skills(class_id, {"Pair work S35707 IlsaVärnholt: Q1": "Ilsa Värnholt's method"})
    store.judge_flag(class_id, student, "stuck", "seen", 3)
    store.rename_class(class_id, "Ilsa's set")
    return student


def test_an_erased_student_is_nowhere_in_the_folder(store, class_id, ilsa, scratch_home):
    assert traces(scratch_home) == TRACES
    erase_wholly(store, class_id, ilsa)
    assert traces(scratch_home) == []


def test_erasing_leaves_the_classmates_results_and_tags(store, class_id, ilsa):
    expected = rows(store.load(class_id).without(ilsa), "student", "score")
    erase_wholly(store, class_id, ilsa)
    log = store.load(class_id)
    assert rows(log, "student", "score") == expected
    assert set(log.answers["skill"]) == {"", "(erased)'s method"}


def test_undo_does_not_bring_an_erased_student_back(store, class_id, ilsa, scratch_home):
    erase_wholly(store, class_id, ilsa)
    for past in store.imports(class_id):
        store.undo(class_id, past.id)
        assert all(student.startswith("Pupil") for student in store.load(class_id).roster.index)
    assert traces(scratch_home) == []


def test_deleting_a_class_leaves_nothing_of_it(store, class_id, ilsa, scratch_home):
    store.delete_class(class_id)
    assert traces(scratch_home) == []


def test_undoing_a_students_only_import_leaves_nothing_of_them(store, class_id, scratch_home):
    import_id = store.add(class_id, [with_ilsa("Quiz", 0)]).import_id
    store.edit_students(class_id, {ILSA["email"]: {"name": "Izzy"}})
    store.judge_flag(class_id, ILSA["email"], "stuck", "seen", 1)
    store.undo(class_id, import_id)
    assert traces(scratch_home) == []


def test_short_names_and_ids_do_not_rewrite_questions(store, class_id):
    answers = [(student, "Max of 1 and 7", 1) for student in ("1", "Bo")]
    file = imported(answers, "Maximum 1.csv", students={"1": {"name": "Max", "id": "1"}})
    store.add(class_id, [file])
    store.erase_student(class_id, "1")
    assert rows(store.load(class_id)) == [("Bo", "Max of 1 and 7", 1)]
    assert store.imports(class_id)[0].files == [("Maximum 1.csv", 1)]


def test_a_name_without_spaces_or_capitals_is_erased_from_file_names(store, class_id):
    store.add(class_id, [grid("補習李明さん", {"李明": "1", "Bo": "0"})])
    store.erase_student(class_id, "李明")
    assert "李明".encode() not in store.path.read_bytes()


def test_quizzes_told_apart_by_the_name_stay_apart(store, class_id):
    marks = {"Ilsa Oke": "1", "Bo": "0"}
    store.add(class_id, [grid("Ilsa test", marks), grid("Oke test", {**marks, "Bo": "1"})])
    erase_wholly(store, class_id, "Ilsa Oke")
    assert store.load(class_id).answers["question"].nunique() == 2


def test_the_student_is_found_in_other_classes(store, class_id, ilsa, scratch_home):
    science, _ = store.add_as_class("Science", [grid("Cells", {"Värnholt, Ilsa": "1", "Bo": "0"})])
    store.add_as_class("Art", [grid("Clay", {"Bo": "0"})])
    [namesake] = store.namesakes_elsewhere(class_id, ilsa)
    assert (namesake.saved, namesake.name) == (science, "Värnholt, Ilsa")
    erase_wholly(store, class_id, ilsa)
    store.erase_student(science.id, namesake.student)
    assert traces(scratch_home) == []


def test_a_students_record_has_all_of_theirs_and_no_classmates(store, class_id, ilsa):
    record = store.held_on(class_id, ilsa)
    assert sum(len(file["answers"]) for file in record["files"]) == 82
    text = json.dumps(record).lower()
    assert all(trace in text for trace in TRACES)
    assert "pupil" not in text


def test_a_sibling_with_the_same_address_is_no_namesake(store, class_id):
    store.add(class_id, [read("Pupil,Email,Q1\nSam Patel,patels@x.org,1\nAna,ana@x.org,0")])
    other, _ = store.add_as_class("9C", [read("Pupil,Email,Q1\nZoe Patel,patels@x.org,0")])
    assert store.namesakes_elsewhere(class_id, "patels@x.org") == []
    store.erase_student(class_id, "patels@x.org")
    assert rows(store.load(other.id)) == [("patels@x.org", "Q1", 0)]


@pytest.mark.parametrize(
    ("name", "spelling"),
    [
        ("Zoë Müller", "Zoe Muller"),
        ("Zoë Müller", "MUELLER_zoe"),
        ("Zoe Muller", "Zoe\u0308 Müller"),
        ("Søren Łaski", "Soren Laski"),
        ("Jo Strauß", "JoStrauss"),
    ],
)
def test_a_name_is_found_however_it_is_accented(store, class_id, name, spelling):
    store.add(class_id, [grid(f"Resit {spelling} 2", {name: "1", "Bo": "0"})])
    store.erase_student(class_id, name)
    assert store.quizzes(class_id) == ["Resit (erased) 2"]
    assert spelling.encode() not in store.path.read_bytes()


def test_a_title_with_one_word_of_the_name_changes_only_with_consent(store):
    marks = {"May Lee": "1", "Ben Carter": "0"}
    for name, titles, expected in (
        ("Mrs Lee's set", None, "May test"),
        ("B", ["May test"], "(erased) test"),
    ):
        saved, _ = store.add_as_class(name, [grid("May test", marks)])
        assert store.titles_naming(saved.id, "May Lee")["May test"] == ("(erased) test", False)
        store.erase_student(saved.id, "May Lee", titles)
        assert store.quizzes(saved.id) == [expected]
        assert name in [one.name for one in store.classes()]


def test_a_namesake_in_the_class_keeps_their_name_and_marks(store, class_id):
    store.add(class_id, [read("Name,ID,Q1\nSam Lee,5101,1\nSam Lee,5102,0")])
    store.erase_student(class_id, "5101")
    log = store.load(class_id)
    assert (rows(log), list(log.roster["name"])) == ([("5102", "Q1", 0)], ["Sam Lee"])


def test_a_name_and_initial_are_not_found_in_an_ordinary_word(store, class_id):
    answers = [(pupil, "What time is it?", 1, None, "Time") for pupil in ("Tim E", "Bo")]
    store.add(class_id, [imported(answers, quiz="Time test")])
    store.erase_student(class_id, "Tim E")
    assert rows(store.load(class_id), "question", "skill", "quiz") == [
        ("What time is it?", "Time", "Time test")
    ]
