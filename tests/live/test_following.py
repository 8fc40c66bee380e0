import time

import pandas as pd
import pytest

from livekt_core.connections import course
from livekt_core.connections.tokens import Connections
from livekt_core.errors import ChoiceNeededError, MoodleError
from livekt_core.insights.live_lesson import Lesson
from livekt_core.insights.next_step import NEW_QUESTION
from livekt_core.live.following import Follower
from livekt_core.store import Store
from tests.connections.helpers import marks, sync
from tests.connections.stand_in import COURSE, FIRST_ID, sums

ADA = f"moodle-{FIRST_ID}"


@pytest.fixture
def follower(moodle):
    earlier = moodle.add_quiz("Earlier", sums())
    moodle.answer(earlier, "Ben O'Hara", "00000", time.time() - 600, finish=True)
    class_id, _ = sync(moodle)
    moodle.add_quiz("Today", sums(9)[4:])
    connected = (connections := Connections()).connect(moodle.url, moodle.token)
    quiz = course.quizzes(connected, COURSE)[-1]
    return Follower(Store(), connections, class_id, Store().links()[class_id], quiz)


def waiting(snapshot):
    return [one.student for one in Lesson(snapshot.log, snapshot.heard, pd.Timestamp.now()).queue()]


def test_answers_show_beside_the_classs_past_and_are_saved_only_when_asked(moodle, follower):
    assert waiting(follower.refresh()) == []
    for _ in range(3):  # all within one second of Moodle's clock, or two
        moodle.answer(moodle.quizzes[-1], "Ada Quill", "0")
        snapshot = follower.refresh()
    assert (waiting(snapshot), len(snapshot.log.answers)) == ([ADA], 8)
    assert list(marks(follower.class_id)) == ["Ben O'Hara"]
    assert follower.save().new == 3
    assert sync(moodle, follower.class_id)[1].new == 0


def test_a_quiet_round_is_one_request_and_redraws_nothing(moodle, follower):
    moodle.answer(moodle.quizzes[-1], "Ada Quill", "000", time.time() - 60)
    revision, before = follower.refresh().revision, moodle.requests
    assert (follower.refresh().revision, moodle.requests - before) == (revision, 1)


@pytest.mark.parametrize("failure", ["error", "gone", "page"])
def test_a_failure_keeps_the_last_good_data_and_saves_nothing(moodle, follower, failure):
    moodle.answer(moodle.quizzes[-1], "Ada Quill", "000")
    good, moodle.failure = follower.refresh(), failure
    kept = follower.refresh()
    assert (kept.log, kept.good_at, len(kept.problems)) == (good.log, good.good_at, 1)
    with pytest.raises(MoodleError):
        follower.save()
    assert list(marks(follower.class_id)) == ["Ben O'Hara"]
    moodle.failure = ""
    assert follower.refresh().problems == ()


def test_a_pupil_who_is_erased_during_the_lesson_leaves_it_even_if_moodle_is_down(moodle, follower):
    moodle.answer(moodle.quizzes[-1], "Ada Quill", "000")
    follower.refresh()
    Store().erase_student(follower.class_id, ADA)
    moodle.failure = "gone"
    assert ADA not in follower.refresh().log.roster.index


def test_the_next_step_is_in_the_quiz_that_is_followed(moodle, follower):
    def steps():
        snapshot = follower.refresh()
        lesson = Lesson(snapshot.log, snapshot.heard, pd.Timestamp.now())
        return lesson.steps_in_the_quiz()["question"].tolist()[:3]

    assert steps() == [NEW_QUESTION] * 3
    moodle.answer(moodle.quizzes[-1], "Ada Quill", "11")
    moodle.answer(moodle.quizzes[-1], "Cléo Marsh", "1")
    assert steps() == [NEW_QUESTION, "Today: Q1", "Today: Q2"]


def test_a_newcomer_who_may_be_a_pupil_does_not_hold_up_the_lesson_but_does_the_save(
    moodle, follower
):
    del moodle.users[FIRST_ID]
    moodle.answer(moodle.quizzes[-1], "Dev Rao", "000")
    moodle.users[70] = "Ada Quil"
    assert (len(waiting(follower.refresh())), follower.has_questions) == (1, True)
    with pytest.raises(ChoiceNeededError):
        follower.save()
