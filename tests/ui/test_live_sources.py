"""Syncing with Moodle, and watching a file, on the pages."""

import pytest

from livekt_core.live import watched_file
from livekt_core.live.watching import Watcher
from livekt_core.store import Store
from livekt_core.ui.state import all_tabs, sources
from tests.connections.helpers import MONDAY, marks, sync
from tests.connections.stand_in import sums
from tests.ui.housekeeping import click, labelled, open_page, saved_class, shown


@pytest.fixture
def connected(moodle):
    all_tabs.shared().connections.connect(moodle.url, moodle.token)
    moodle.answer(moodle.add_quiz("Halves", sums(2)), "Ada Quill", "10", MONDAY, finish=True)
    return moodle


@pytest.fixture
def watch(tmp_path, monkeypatch):
    monkeypatch.setattr(watched_file, "SETTLE_SECONDS", 0)

    def start(content):
        (file := tmp_path / "lesson.csv").write_text(content)
        monkeypatch.setattr(sources, "_WATCHERS", [Watcher(file)])
        return open_page("live")

    return start


def test_a_course_waits_for_the_teacher_where_its_pupils_may_be_the_classs(connected):
    class_id = saved_class("8A", "Pupil,Q1\nAda Quil,1\nBen O'Hara,0")
    app = open_page("moodle")
    labelled(app.selectbox, "Into").select("8A").run()
    assert "Ada Quill → Ada Quil" in shown(click(app, "Import"))
    assert (len(Store().imports(class_id)), Store().links()) == (1, {})
    assert "Saved 2 new answers" in shown(click(app, "Accept 1 similar name"))
    assert marks(class_id)["Ada Quill"] == "110"
    assert len(Store().load(class_id).roster) == 6


def test_one_button_syncs_every_class_and_a_dead_token_asks_to_connect_again(connected):
    first, _ = sync(connected, Store().create_class("A").id, group=1)
    second, _ = sync(connected, Store().create_class("B").id, group=2)
    for name in ("Cléo Marsh", "Dev Rao"):
        connected.answer(connected.quizzes[0], name, "11", MONDAY, finish=True)
    app = click(open_page("add_results"), "Sync 2 classes with Moodle")
    assert (len(marks(first)), len(marks(second))) == (2, 1)
    connected.token = "another"
    assert "may have expired" in shown(click(app, "Sync 2 classes with Moodle"))
    assert any(button.label == "Connect" for button in app.button)


def test_a_quiz_that_is_marked_at_the_end_says_which_setting_changes_that(connected):
    connected.add_quiz("Test", sums(), "deferredfeedback")
    app = click(open_page("live", sync(connected)[0]), "Follow it")
    assert "How questions behave" in shown(app)


def test_a_watched_file_is_asked_about_and_can_be_saved(watch):
    app = watch("Pupil,Q1,Q2,Q3\nAnn,1,trip,0\nBob,0,0,0\nCy,1,1,1\nDi,1,0,1\n")
    click(app, 'Take "trip" for no answer')
    assert "Help queue (1)" in shown(app)
    click(app, "Save to a class").button(key="save").click().run()
    assert len(Store().load(Store().classes()[0].id).answers) == 11


def test_helped_can_be_undone(watch):
    app = click(watch("Pupil,Q1,Q2,Q3\nAnn,1,1,0\nBob,0,0,0\n"), "Helped")
    assert "Help queue (0)" in shown(app)
    assert "Help queue (1)" in shown(click(app, "Undo"))
