import csv
import io

import pandas as pd
from hypothesis import given
from hypothesis import strategies as st

from livekt_core.spreadsheet import guard, to_safe_csv, unguard

awkward_text = st.text("=+-@'\",; \t\r\naé＝", max_size=6)


@given(awkward_text)
def test_guarding_can_be_undone(text):
    assert unguard(guard(text)) == text


@given(awkward_text, st.lists(awkward_text, min_size=1, max_size=4))
def test_no_cell_or_header_starts_a_formula(header, texts):
    written = to_safe_csv(pd.DataFrame({header: texts}))
    cells = [cell for row in csv.reader(io.StringIO(written, newline="")) for cell in row]
    assert list(map(unguard, cells)) == [header, *texts]
    assert not any(cell.lstrip().startswith(tuple("=+-@＝")) for cell in cells)


def test_numbers_stay_numbers():
    assert to_safe_csv(pd.DataFrame({"effect": [-0.5]})).split() == ["effect", "-0.5"]
