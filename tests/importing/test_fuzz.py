"""Whatever a file holds, the result is a LogError, or a sound log that has lost no cell."""

import contextlib
import io
from functools import cache

from hypothesis import given, settings
from hypothesis import strategies as st

from livekt_core import LogError, read_log
from livekt_core.importing.roles import Role, Row
from tests.importing.helpers import EXPECTED, as_csv, assert_every_cell_is_accounted_for, rows_of

CELLS = [
    *("", "-", "0", "1", "2", "-1", "0,5", "1/0", "3/4", "50%", "1e-9", "9" * 20, "²", "٣", "nan"),
    *("✓", "x", "A", "B", "Max", "Min", "Key", "Total", "Skill", "Name", "Q1", "Q1 (0)", "/", "~~"),
    *("student", "question", "correct", "score", "out of", "time", "date", "id", "No.", "quiz"),
    *("2026-01-12", "01/02/2026 9:05", "9999-12-31T23:59Z", "0001-01-01", "25:61", "a@b.org"),
]
CHOICES = [
    *[{}] * 40,
    {"right": ["1"]},
    {"blanks": "wrong"},
    {"key": {"Q1": "A"}},
    {"full_marks": 2},
    {"questions": ["Q1"]},
    {"columns": {"student": "Name"}},
    {"columns": {"correct": "correct", "time": "time"}},
    {"columns": {"question": "Name"}},
    {"columns": {"student": ""}},
    {"turned": True},
    {"namesakes": "pupils"},
    *({"rows": {2: kind}} for kind in Row),
    *({"roles": {header: role}} for role in Role for header in ("Name", "Q1")),
]
cells, choices, places = st.sampled_from(CELLS), st.sampled_from(CHOICES), st.integers(0, 60)
edits = st.tuples(st.sampled_from(["cell", "column", "no column", "cut"]), places, places, cells)
fixture_rows = cache(rows_of)


def assert_sound_or_refused(file, **chosen):
    with contextlib.suppress(LogError):
        log = read_log(file, **chosen)
        answers = log.answers
        assert len(answers) > 0
        assert answers["score"].between(0, 1).all()
        assert answers["time"].dropna().is_monotonic_increasing
        assert (answers[["student", "question"]] != "").all(axis=None)
        assert answers["student"].isin(log.enrolled.index).all()


@settings(max_examples=100)
@given(
    st.sampled_from([b"", b"\xff\xfe", b"Name,Q1\n", b"student,question,correct\n"]), st.binary()
)
def test_any_bytes(start, rest):
    assert_sound_or_refused(io.BytesIO(start + rest))


@settings(max_examples=200)
@given(st.lists(st.lists(cells, min_size=4, max_size=4), min_size=1, max_size=6), choices)
def test_any_table_of_telling_words(rows, chosen):
    assert_sound_or_refused(as_csv(rows), **chosen)
    with contextlib.suppress(LogError):
        assert_every_cell_is_accounted_for(rows, **chosen)


@settings(max_examples=150)
@given(st.sampled_from(list(EXPECTED)), st.lists(edits, min_size=1, max_size=4), choices)
def test_any_damage_to_a_real_layout(name, damage, chosen):
    rows = [list(row) for row in fixture_rows(name)[:9]]
    for kind, down, across, text in damage:
        down, across = down % len(rows), across % max(len(rows[0]), 1)
        if kind == "cut":
            rows = rows[: down + 1]
        for row in {"cell": rows[down : down + 1], "column": rows[1:], "no column": rows}.get(
            kind, []
        ):
            row[across : across + 1] = [] if kind == "no column" else [text]
    assert_sound_or_refused(as_csv(rows), **chosen)
    with contextlib.suppress(LogError):
        assert_every_cell_is_accounted_for(rows, **chosen)
