import io

import pytest

from livekt_core.errors import LogError
from livekt_core.importing import export_csv
from livekt_core.importing.skill_sheet import read_skill_sheet
from livekt_core.store import Store
from livekt_core.ui.managing import settings
from tests.gradebook.files import rows
from tests.ui.housekeeping import click, labelled, open_page, saved_class, shown

QUIZ = """Pupil,E-mail,Q1,Q2,Q3
Max marks,,1,1,4
Tobin Oke,tobin@example.org,0,1,2
Ilsa Varnholt,ilsa@example.org,1,0,4
Mirela Quast,mirela@example.org,,,
speedy,,1,1,0
"""


@pytest.fixture
def class_id():
    return saved_class("8B", QUIZ)


@pytest.fixture
def app(class_id):
    return open_page("manage_class", class_id)


def type_into(app, table, cells):
    edits = {"edited_rows": cells, "added_rows": [], "deleted_rows": []}
    app.session_state[app.data_editor[table].key] = edits
    [button for button in app.button if button.label == "Save changes"][table].click().run()


def skills(class_id):
    return dict(rows(Store().load(class_id), "question", "skill"))


def test_without_a_saved_class_one_can_be_created():
    app = click(open_page("manage_class"), "New class")
    labelled(app.text_input, "Name of the class").input("9C")
    assert "no results yet" in shown(click(app, "Create"))
    assert [saved.name for saved in Store().classes()] == ["9C"]


def test_the_roster_names_those_without_answers_and_can_be_edited(app, class_id):
    assert "No answers yet: Mirela Quast" in shown(app)
    assert list(app.data_editor[0].value["Answers"]) == [3, 0, 3, 3]
    type_into(app, 0, {0: {"Name": "Zara Varnholt", "Group": "Blue"}})
    edited = Store().load(class_id).roster.query("group == 'Blue'")
    assert edited[["name", "email"]].to_numpy().tolist() == [["Zara Varnholt", "ilsa@example.org"]]


def test_a_typed_skill_is_kept_when_others_are_tagged_in_bulk(app, class_id):
    edits = {"edited_rows": {0: {"Topic": "Halves"}}, "added_rows": [], "deleted_rows": []}
    app.session_state[app.data_editor[1].key] = edits
    labelled(app.multiselect, "Tag several questions").set_value(["Q2", "Q3"])
    labelled(app.text_input, "With the topic").input("Ratio")
    click(app, "Tag")
    assert skills(class_id) == {"Q1": "Halves", "Q2": "Ratio", "Q3": "Ratio"}


def test_two_questions_are_joined_and_split(app, class_id):
    labelled(app.selectbox, "Question").select("Q2")
    labelled(app.selectbox, "Is the same as").select("Q1").run()
    assert "quiz: Q2 counts as Q1" in shown(click(app, "Join"))
    assert list(skills(class_id)) == ["Q1", "Q3"]
    click(app, "Split")
    assert list(skills(class_id)) == ["Q1", "Q2", "Q3"]


def test_a_nickname_is_merged_and_separated(app, class_id):
    labelled(app.selectbox, "Nickname or duplicate").select("speedy")
    labelled(app.selectbox, "Is really").select("Mirela Quast").run()
    assert "speedy counts as Mirela Quast" in shown(click(app, "Merge"))
    assert "No answers yet" not in shown(app)
    click(app, "Separate")
    assert len(Store().load(class_id).roster) == 4


def test_questions_are_tagged_by_hand_in_bulk_and_from_a_sheet(app, class_id):
    type_into(app, 1, {0: {"Topic": "Halves"}})
    assert skills(class_id) == {"Q1": "Halves", "Q2": "", "Q3": ""}
    app.multiselect[0].select("Q2").select("Q3")
    labelled(app.text_input, "With the topic").input("halves")
    assert "3 of 3 questions" in shown(click(app, "Tag"))
    app.file_uploader[0].upload("skills.csv", b"question;topic\nq3;Ratio\nQ9;Area\n").run()
    assert "this class's questions: Q9" in shown(app)
    click(app, "Tag 1 question")
    assert skills(class_id) == {"Q1": "Halves", "Q2": "Halves", "Q3": "Ratio"}


def test_a_skill_sheet_may_leave_out_the_quiz_where_that_is_clear():
    sheet = "Question,Skill\nQ1,Which?\nQ2,Area\nq2,Ratio\nb: q1,'=Sums\nA: Q1,\n"
    found = read_skill_sheet(io.StringIO(sheet), ["A: Q1", "A: Q2", "B: Q1"])
    assert found == ({"A: Q2": "Area~~Ratio", "B: Q1": "=Sums"}, ["Q1"])
    with pytest.raises(LogError, match='headed "Question" and one headed "Topic"'):
        read_skill_sheet(io.StringIO("Q1,Area\nQ2,Ratio\n"), ["Q1"])


def test_the_name_and_pass_mark_are_saved_unless_the_name_is_taken(app, class_id):
    Store().create_class("9C")
    labelled(app.text_input, "Name").input("9c")
    assert "already have a class of that name" in shown(click(app, "Save"))
    labelled(app.text_input, "Name").input("8B maths")
    app.number_input[0].set_value(50)
    assert "part marks: 1, of which 1 count as right" in shown(click(app, "Save"))
    assert (Store().classes()[0].name, Store().classes()[0].pass_mark) == ("8B maths", 0.5)


def test_deleting_asks_first(app):
    assert "4 pupils and 9 answers" in shown(click(app, "Delete this class"))
    assert len(Store().classes()) == 1
    assert not click(app, "Delete for good").exception
    assert Store().classes() == []


def test_hidden_names_are_on_neither_the_page_nor_the_export(class_id, monkeypatch):
    Store().merge_students(class_id, "speedy", "mirela@example.org")
    exports = []
    monkeypatch.setattr(
        settings.widgets, "download_button", lambda _, make, name: exports.append(make().decode())
    )
    page = shown(open_page("manage_class", class_id, hide_names=True))
    assert len(exports[-1].splitlines()) == len(export_csv(Store().load(class_id)).splitlines())
    for secret in ("Tobin", "Ilsa", "Mirela", "speedy", "example.org"):
        assert secret not in page + exports[-1]
