import pytest
from hypothesis import given
from hypothesis import strategies as st

from livekt_core.gradebook.titles import numbered_in_order
from livekt_core.importing.combining import merge
from tests.gradebook.files import grid, random_marks


@pytest.mark.parametrize(
    ("given_as", "wanted"),
    [
        ("Week 1 Cells|week 10 Acids|Week 2 Forces", "Week 1 Cells|Week 2 Forces|week 10 Acids"),
        ("8B wk10|8B wk9|9C wk10|9C wk9", "8B wk9|8B wk10|9C wk9|9C wk10"),
        ("10 Ratio|Mock|2 Sums", "2 Sums|Mock|10 Ratio"),
    ],
)
def test_numbered_files_are_put_in_order(given_as, wanted):
    assert numbered_in_order(given_as.split("|"), str) == wanted.split("|")


@pytest.mark.parametrize(
    "names", ["Year 8 Sums 2|Year 8 Ratio 1", "Quiz 30-01-2026|Quiz 06-02-2026", "b (2)|b (1)|a"]
)
def test_other_files_stay_as_given(names):
    assert numbered_in_order(names.split("|"), str) == names.split("|")


@given(st.permutations(range(1, 13)))
def test_a_term_comes_out_the_same_however_it_was_listed(weeks):
    ordered = numbered_in_order(weeks, lambda week: f"Week {week}.csv")
    assert ordered == list(range(1, 13))


def test_the_last_of_some_undated_weeks_is_the_one_with_the_highest_number():
    log = merge([grid(f"Week {week}", random_marks(week)) for week in (1, 10, 9)])
    assert log.answers["quiz"].unique().tolist() == ["Week 1", "Week 9", "Week 10"]
