import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from livekt_core.models.builtin.index import MOST_NARROW_CODES, MOST_ROWS, key, keys_of
from livekt_core.models.builtin.tallies import Tally

codes = st.sampled_from([0, 1, 2, MOST_NARROW_CODES])
answers = st.lists(st.tuples(codes, codes, st.floats(-1, 1, width=32)), min_size=1, max_size=12)


def keys_for(block):
    first, second, _ = torch.tensor(block, dtype=torch.float64).long().T
    return keys_of((first, second), (second, 0 * first))


@settings(max_examples=60)
@given(st.lists(answers, min_size=1, max_size=5), st.booleans())
def test_totals_are_the_sums_of_earlier_answers_under_the_same_key(blocks, forget):
    tally, log = Tally(), []

    def check(now):
        found = tally.totals["value"][tally.index.latest(keys_for(log), now)][..., 0]
        for (first, second, _), totals in zip(log, found.tolist(), strict=True):
            earlier = log[: now - 1]
            by_both = sum(value for a, b, value in earlier if (a, b) == (first, second))
            by_second = sum(value for _, b, value in earlier if b == second)
            assert totals == pytest.approx([by_both, by_second], abs=1e-5)

    for block in blocks:
        rows = torch.arange(len(block)) + len(log) + 1
        log += block
        tally.file(keys_for(block), rows)
        tally.add("value", torch.tensor([[value] for *_, value in block]))
        check(int(rows[len(rows) // 2]))
        if forget:
            tally.forget_the_past()
        tally.index.tidy(fully=False)
        check(len(log) + 1)


def test_gradients_are_those_of_a_plain_running_sum():
    groups = torch.tensor([2, 1, 2, 2, 1, 3])
    values, weights = torch.rand(6, 2, requires_grad=True), torch.rand(6, 2)
    tally, rows = Tally(), torch.arange(1, 7)
    tally.file(key(groups)[:, None], rows)
    tally.add("value", values)
    (weights * tally.totals["value"][tally.index.latest(key(groups), rows)]).sum().backward()
    is_earlier = (groups[:, None] == groups) & (rows[:, None] > rows)
    torch.testing.assert_close(values.grad, is_earlier.float().T @ weights)


def test_a_small_sum_stays_exact_beside_a_million_large_ones():
    count = 1_000_000
    groups = (torch.arange(count) >= count - 2).long()
    values = torch.where(groups[:, None] > 0, 2.0**-12, 0.999)
    tally = Tally()
    tally.file(key(groups)[:, None], torch.arange(1, count + 1))
    tally.add("value", values)
    assert tally.totals["value"][tally.index.latest(key(groups[-1:]), MOST_ROWS)] == 2.0**-11
