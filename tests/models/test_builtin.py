"""The built-in model's promises."""

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from safetensors.torch import save_file

from livekt_core import ModelError
from livekt_core.models import load_model
from livekt_core.models.builtin import (
    WEIGHTS,
    BuiltinModel,
    engine,
    grid,
    index,
    load_network,
    network,
)
from tests.models.small_classes import (
    ANSWER,
    STEP,
    answer_lists,
    log_of,
    queries_of,
    query_lists,
    quiz,
    same,
    with_answers,
)

quick = settings(max_examples=40)


@pytest.fixture(scope="module")
def model():
    return load_model("livekt")


@quick
@given(answer_lists, answer_lists)
def test_later_answers_never_change_an_earlier_prediction(model, earlier, later):
    whole = model.replay(log_of(*earlier, *later))
    assert whole[: len(earlier)] == same(model.replay(log_of(*earlier)))


@quick
@given(answer_lists)
def test_a_replay_predicts_an_answer_as_if_it_had_not_been_given_yet(model, answers):
    asked = model.read(log_of(*answers[:-1])).predict(queries_of(answers[-1][:3]))
    assert model.replay(log_of(*answers))[-1:] == same(asked)


@quick
@given(answer_lists, query_lists)
def test_queries_do_not_affect_each_other(model, answers, queries):
    together = model.read(log_of(*answers)).predict(queries_of(*queries))
    alone = [model.read(log_of(*answers)).predict(queries_of(query))[0] for query in queries]
    assert together == same(alone)
    assert ((together > 0) & (together < 1)).all()


@quick
@given(answer_lists, query_lists)
def test_renaming_ids_changes_nothing(model, answers, queries):
    def renamed(row):
        # Reverses the alphabetical order too.
        ids = ("".join(c if c == "~" else chr(0x4EFF - ord(c)) for c in id_) for id_ in row[:3])
        return (*ids, *row[3:])

    before = model.read(log_of(*answers)).predict(queries_of(*queries))
    after = model.read(log_of(*map(renamed, answers))).predict(queries_of(*map(renamed, queries)))
    assert before.tolist() == after.tolist()


@quick
@given(answer_lists, answer_lists, query_lists)
def test_an_update_gives_what_a_fresh_reading_gives(model, answers, more, queries):
    reading, queries = model.read(log_of(*answers)), queries_of(*queries)
    (*step, score, response), *rest = answers
    regraded = [(*step, 0.6 - score / 2, response), *rest, *more]
    reworded = [(*step, 0.6 - score / 2, "other"), *rest, *more]
    for later in (answers, [*answers, more[0]], [*answers, *more], regraded, reworded, answers):
        reading = reading.updated(log_of(*later))
        fresh = model.read(log_of(*later))
        assert reading.predict(queries) == pytest.approx(fresh.predict(queries), abs=1e-6)


def test_a_whole_lesson_of_updates_does_not_drift(model):
    log = quiz(students=40, questions=12)
    reading, queries = model.read(log.first(0)), log.answers.tail(40)
    for count in range(1, len(log.answers) + 1):
        reading = reading.updated(log.first(count))
    assert reading.predict(queries) == pytest.approx(model.read(log).predict(queries), abs=1e-6)


def test_an_update_reads_only_the_new_answer(model, monkeypatch):
    log = quiz(students=1000, questions=100)
    queries = log.answers.tail(30)[STEP]
    fresh = model.read(log).predict(queries)
    reading, sorted_at_once = model.read(log.first(99_999)), []
    sort = torch.Tensor.sort
    monkeypatch.setattr(
        torch.Tensor,
        "sort",
        lambda keys, **how: sorted_at_once.append(len(keys)) or sort(keys, **how),
    )
    assert reading.updated(log).predict(queries) == pytest.approx(fresh, abs=1e-6)
    assert 0 < max(sorted_at_once) < 5000


@quick
@given(answer_lists, query_lists, st.data())
def test_logs_read_side_by_side_give_what_each_gives_alone(model, answers, queries, data):
    log, queries = log_of(*answers), queries_of(*queries)
    rows = st.lists(st.integers(0, len(answers) - 1), unique=True).map(lambda n: np.array(n, int))
    hidden = [np.arange(len(answers)), *data.draw(st.lists(rows, max_size=4))]
    together = model.read(log).predict_without(
        hidden, queries, [np.arange(len(queries))] * len(hidden)
    )
    alone = [model.read(log.hiding(some)).predict(queries) for some in hidden]
    assert together == same(np.concatenate(alone))


def test_the_same_input_gives_the_same_output(model):
    assert BuiltinModel().replay(quiz()).tolist() == model.replay(quiz()).tolist()


@pytest.mark.parametrize("students", [8, 70])
def test_blocks_and_batches_join_up(model, monkeypatch, students):
    log = with_answers(quiz(students), ("s1", "q0", "k0~~k1", 0.5, "x"), ("s2", "q0", "", 0, "x"))
    replayed, asked = model.replay(log), model.read(log).predict(log.answers)
    monkeypatch.setattr(engine, "sizes_for", lambda _: engine.Sizes(answers=11, queries=7))
    monkeypatch.setattr(index, "_SMALL_RUN", 4)
    assert model.replay(log) == same(replayed)
    assert model.replay_rows(log, np.arange(2, len(replayed), 3)) == same(replayed[2::3])
    assert model.read(log).predict(log.answers) == same(asked)


@pytest.mark.parametrize("students", [40, 300])
def test_a_large_class_replays_as_it_was_forecast(model, monkeypatch, students):
    monkeypatch.setattr(grid, "MOST_PAGES", 2)
    log = log_of(*quiz(students).answers[ANSWER].sample(frac=0.8, random_state=0).to_numpy())
    replayed = model.replay(log)
    for row in range(0, len(replayed), len(replayed) // 12):
        asked = model.read(log.first(row)).predict(log.answers.iloc[[row]])
        assert replayed[row : row + 1] == same(asked)


def test_part_marks_are_evidence(model):
    """At a pass mark of 100% every one of these tests is failed, but not alike."""
    scores = np.linspace(0.15, 0.95, 12)
    tests = [(f"s{s}", f"test {t}", "", score) for t in range(6) for s, score in enumerate(scores)]
    queries = queries_of(*((f"s{s}", "next", "") for s in (0, 6, 11)))
    low, middle, high = model.read(log_of(*tests)).predict(queries)
    assert low < middle < high
    assert high > 3 * low


def test_more_than_its_codes_can_hold_is_refused(model, monkeypatch):
    monkeypatch.setattr(engine, "MOST_ROWS", 47)
    with pytest.raises(ModelError, match=r"48 answers.*at most 47"):
        model.read(quiz())
    monkeypatch.setattr(engine, "MOST_NARROW_CODES", 7)
    with pytest.raises(ModelError, match="at most 7 students or skills"):
        model.read(quiz(questions=2))


@pytest.mark.parametrize(("correct", "low", "high"), [(1, 0.85, 1), (0, 0, 0.15)])
def test_a_class_with_one_outcome_is_expected_to_go_on_so(model, correct, low, high):
    log = log_of(*((f"s{s}", f"q{q}", "", correct) for q in range(8) for s in range(6)))
    assert low < model.read(log).predict(queries_of(("s0", "next", "")))[0] < high


def test_no_queries_get_no_chances(model):
    assert model.read(quiz()).predict(queries_of()).tolist() == []


class TestWeights:
    def test_they_are_small(self):
        assert WEIGHTS.stat().st_size < 5_000_000

    def test_others_can_be_named(self, tmp_path, monkeypatch):
        blank = {name: 0 * tensor for name, tensor in network.Network().state_dict().items()}
        save_file(blank, tmp_path / "blank.safetensors")
        monkeypatch.setenv("LIVEKT_WEIGHTS", str(tmp_path / "blank.safetensors"))
        other = BuiltinModel()
        assert other.replay(quiz())[0] == 0.5
        assert "blank.safetensors" in other.notice

    def test_a_pickle_is_refused(self, tmp_path):
        torch.save(network.Network().state_dict(), tmp_path / "pickled.pt")
        with pytest.raises(ModelError, match="cannot be used"):
            load_network(tmp_path / "pickled.pt")
