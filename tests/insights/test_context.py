import pandas as pd
from hypothesis import given, settings

from livekt_core.importing.combining import merge
from livekt_core.insights.classroom import Classroom
from livekt_core.insights.context import as_called_here, own_rows, with_context
from livekt_core.store import Store
from tests.gradebook.files import grid
from tests.insights.helpers import by_student, log_of, small_logs

OURS = log_of([("ann", "q1", "", 1, "2025-03-03"), ("ann", "q2", "", 1, "2025-03-05")])
PARALLEL = log_of([("ann", "early", "", 0, "2025-03-04"), ("zed", "late", "", 0, "2025-03-06")])


def test_classes_merge_by_time_and_undated_ones_come_first():
    merged = with_context(OURS, [PARALLEL, log_of([("old", "undated", "", 1)])])
    assert merged.answers["question"].tolist() == ["undated", "q1", "early", "q2", "late"]


def test_other_classes_lose_their_ids_and_a_namesake_stays_apart():
    students = with_context(OURS, [PARALLEL]).answers["student"]
    assert students.nunique() == 3
    assert not students.str.contains("zed").any()


def test_a_replayed_moment_does_not_see_the_future_of_a_parallel_set():
    moment = Classroom(OURS, by_student(), [PARALLEL]).after(1)
    assert moment.reading.log.answers["question"].tolist() == ["q1"]


def test_the_model_never_sees_sections_or_groups():
    log = log_of([("ann", "q1", "", 1)], {"ann": {"section": "8A", "group": "Bilingual"}})
    assert Classroom(log, by_student()).reading.log.enrolled is None


@settings(max_examples=30)
@given(small_logs, small_logs)
def test_the_class_keeps_its_own_answers_in_their_own_order(log, other):
    merged = with_context(log, [other])
    own = merged.answers.iloc[own_rows(merged)].reset_index(drop=True)
    pd.testing.assert_frame_equal(own, log.answers, check_dtype=False)


def test_a_live_lessons_q1_is_a_saved_q1_only_under_the_same_title():
    marks = {"Ann": "10", "Bob": "01"}
    saved = Store().load(Store().add_as_class("8B", [grid("Cells", marks)])[0].id)
    called = (as_called_here(merge([grid(it, marks)]), saved)["Q1"] for it in ("cells", "Acids"))
    assert list(called) == ["Q1", "Q1 (other class)"]
