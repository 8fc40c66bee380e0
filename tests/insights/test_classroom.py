import numpy as np
import pytest
from hypothesis import example, given, settings

from livekt_core import read_log
from livekt_core.insights import skills
from livekt_core.insights.class_table import class_table
from livekt_core.insights.classroom import Classroom
from livekt_core.insights.findings import Flag
from livekt_core.insights.names import display_names
from livekt_core.models import load_model
from livekt_core.paths import APP_ROOT
from sample_data import simulate
from tests.insights.helpers import log_of, small_logs

SAMPLES = APP_ROOT / "sample_data"


def test_the_samples_are_what_their_script_makes():
    for make in (simulate.weekly_quizzes, simulate.maths_class, simulate.quiz, simulate.contest):
        assert (SAMPLES / f"{make.__name__}.csv").read_text() == make().to_csv(
            index=False, lineterminator="\n"
        )


def test_the_maths_sample_tells_the_story_that_its_readme_promises():
    classroom = Classroom(read_log(SAMPLES / "maths_class.csv"), load_model())
    found = {(one.student, one.flag) for one in classroom.findings}
    assert found >= {
        ("Finn Gallagher", Flag.STRUGGLING),
        ("Maya Haddad", Flag.FALLEN),
        ("Jonas Weber", Flag.STUCK),
        ("Rosa Mendes", Flag.AWAY),
        ("Arlo Nash", Flag.TOO_LITTLE_EVIDENCE),
    }
    assert classroom.suspect_questions == [simulate.MISKEYED]


@pytest.mark.parametrize(("then", "now"), [(200, 400), (400, 200)])
def test_taking_over_an_earlier_reading_changes_no_chance(then, now):
    log, model = read_log(SAMPLES / "quiz.csv"), load_model()
    earlier = Classroom(log.first(then), model)
    before = earlier.forecast()["chance"]
    later = Classroom(log.first(now), model, earlier=earlier)
    afresh = Classroom(log.first(now), model)
    np.testing.assert_allclose(later.forecast()["chance"], afresh.forecast()["chance"], atol=1e-5)
    np.testing.assert_allclose(earlier.forecast()["chance"], before, atol=1e-5)


@settings(max_examples=12)
@given(small_logs)
@example(log_of([("ann", "q1", "", 1)], {"absent": {"name": "Abe"}}))
def test_any_class_gets_a_whole_table(log):
    classroom = Classroom(log, load_model())
    table = class_table(classroom, display_names(log), classroom.forecast())
    assert set(table.index) == set(log.roster.index)
    assert table.notna().all(axis=None)
    assert table["Chance on next"].between(0, 1).all()
    for lesson in skills.what_to_reteach(classroom.skill_chances, log.roster["section"]):
        assert 0 < lesson.in_need <= lesson.tried
