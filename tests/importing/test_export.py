"""A class leaves as CSV and comes back the same."""

import io
from datetime import datetime

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from livekt_core import Log, read_log
from livekt_core.importing import export_csv
from tests.importing.helpers import FIXTURES, scores

AWKWARD = ["=1+1", "'=x", "-", "@a", "007", "7", "NA", "Ana", "ana", 'a,"b";\nc', "שרה 🦊", "Total"]
texts = st.sampled_from(AWKWARD) | st.text("aB1 ,;'\"=é|", min_size=1, max_size=6).map(
    str.strip
).filter(bool)
answers = st.tuples(
    texts,
    texts,
    st.sampled_from(["", "Area", "Area~~=Ratio"]),
    st.none() | st.datetimes(datetime(2020, 1, 1), datetime(2030, 1, 1)),
    st.sampled_from([0, 1, 1 / 3, 0.5, 1e-7]),
    st.just("") | texts,
)


def assert_comes_back(log):
    again = read_log(io.BytesIO(export_csv(log).encode("utf-8-sig")))
    pd.testing.assert_frame_equal(again.answers, log.answers)
    pd.testing.assert_frame_equal(again.roster, log.roster, check_like=True)


@settings(max_examples=40)
@given(st.lists(answers, min_size=1, max_size=8), st.dictionaries(texts, texts, max_size=3))
def test_any_class_comes_back(rows, names):
    table = pd.DataFrame(
        rows, columns=["student", "question", "skill", "time", "score", "response"]
    )
    table = table.astype({"time": "M8[us]", "score": float})
    timed = table["time"].notna()
    table.loc[timed, "time"] = table["time"][timed].sort_values().to_numpy()
    table.insert(3, "correct", (table["score"] >= 0.5).astype(int))
    details = pd.Series(names, dtype="str")
    assert_comes_back(Log(table, pd.DataFrame({"name": details, "group": details})))


@pytest.mark.parametrize("pass_mark", [1, 0.5])
def test_a_class_from_several_tools_comes_back(pass_mark):
    names = ["moodle_grades_en.csv", "canvas_gradebook.csv", "gradescope_scores.csv"]
    tobins = dict.fromkeys(["6202", "tobin.okerlund@example.org"], "tobin.okerlund@example.org")
    assert_comes_back(read_log([FIXTURES / name for name in names], pass_mark, pupils=tobins))


def test_an_edited_outcome_beats_the_score_beside_it():
    assert scores("""
        student,name,email,section,group,question,skill,correct,score,time
        s1,Ana,,,,a,,1,0.0,
        s1,Ana,,,,b,,0,1.0,
        s1,Ana,,,,c,,1,,
    """) == {"s1": [1, 0, 1]}
