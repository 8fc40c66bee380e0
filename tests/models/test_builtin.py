"""The built-in model's promises."""

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from safetensors.torch import save_file

from livekt_core import ModelError
from livekt_core.models import load_model
from livekt_core.models.builtin import WEIGHTS, BuiltinModel, load_network, network
from livekt_core.models.builtin import model as builtin
from livekt_core.models.builtin.cells import MAX_CLASSMATES
from livekt_core.models.device import choose_device
from tests.models.small_classes import log_of, queries_of, quiz

STEP = ["student", "question", "skill"]
students = st.sampled_from("abcde")
questions = st.sampled_from(["q1", "q2", "q3", "q4", "q5", "q6"])
tags = st.sampled_from(["", "x", "y", "x~~y", "z~~x", "t~~u~~v~~w~~x~~y~~z"])
answer_lists = st.lists(
    st.tuples(students, questions, tags, st.booleans()), min_size=1, max_size=60
)
query_lists = st.lists(
    st.tuples(students | st.just("new"), questions | st.just("new"), tags | st.just("new")),
    min_size=1,
    max_size=6,
)
quick = settings(max_examples=40)


@pytest.fixture(scope="module")
def model():
    return load_model("livekt")


def same(chances):
    """Equal but for float32 rounding, which varies with the shape of a batch."""
    return pytest.approx(chances, abs=1e-5)


def with_answers(log, *answers):
    return log_of(*log.answers[[*STEP, "correct"]].itertuples(index=False), *answers)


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
    regraded = [(*answers[0][:3], not answers[0][3]), *answers[1:], *more]
    for later in ([*answers, more[0]], [*answers, *more], regraded, answers):
        reading = reading.updated(log_of(*later))
        fresh = model.read(log_of(*later))
        assert reading.predict(queries).tolist() == fresh.predict(queries).tolist()


def test_an_update_reads_only_the_new_answer(model, monkeypatch):
    log = quiz(students=1000, questions=100)
    queries = log.answers.tail(30)[STEP]
    fresh = model.read(log).predict(queries)
    reading, remembered = model.read(log.first(99_999)), []
    remember = builtin.remember
    monkeypatch.setattr(
        builtin, "remember", lambda *a: remembered.append(len(a[2])) or remember(*a)
    )
    assert reading.updated(log).predict(queries).tolist() == fresh.tolist()
    assert remembered == [1]


def test_the_same_input_gives_the_same_output(model):
    assert BuiltinModel().replay(quiz()).tolist() == model.replay(quiz()).tolist()


def test_batches_join_up(model, monkeypatch):
    log = quiz()
    replayed, asked = model.replay(log), model.read(log).predict(log.answers)
    monkeypatch.setattr(builtin, "CPU_BATCH", 7)
    assert model.replay(log) == same(replayed)
    assert model.read(log).predict(log.answers) == same(asked)


@pytest.mark.parametrize(("correct", "low", "high"), [(1, 0.85, 1), (0, 0, 0.15)])
def test_a_class_with_one_outcome_is_expected_to_go_on_so(model, correct, low, high):
    log = log_of(*((f"s{s}", f"q{q}", "", correct) for q in range(8) for s in range(6)))
    assert low < model.read(log).predict(queries_of(("s0", "next", "")))[0] < high


def test_no_queries_get_no_chances(model):
    assert model.read(quiz()).predict(queries_of()).tolist() == []


class TestAttention:
    def test_what_is_reported_is_what_the_forward_pass_used(self, model):
        reading, query = model.read(quiz()), queries_of(("s0", "q2", "k2"))
        seen = {}
        hooks = [
            module.register_forward_hook(lambda _, __, out, name=name: seen.update({name: out}))
            for name, module in model.network.named_children()
        ]
        hooks.append(
            model.network.read_verdict.register_forward_pre_hook(
                lambda _, inputs: seen.update(verdict=inputs[0])
            )
        )
        try:
            reading.predict(query)
        finally:
            for hook in hooks:
                hook.remove()
        weights, values = seen["classmates"]
        pooled = (weights[..., None] * values).sum(dim=2).flatten()
        assert seen["verdict"][0, : len(pooled)].tolist() == same(pooled.tolist())

        (reported,) = reading.attention(query)
        assert reported.classmates.tolist() == same(weights[0].mean(dim=0)[:7].tolist())
        assert reported.own_answers.tolist() == same(seen["history"][1][0].mean(dim=0)[:6].tolist())

    def test_it_names_classmates_and_the_students_own_answers(self, model):
        log = quiz()
        (attention,) = model.read(log).attention(queries_of(("s3", "q0", "k0")))
        assert set(attention.classmates.index) == {f"s{n}" for n in range(8)} - {"s3"}
        assert set(attention.own_answers.index) == set(log.answers.query("student == 's3'").index)
        assert 0 < attention.classmates.sum() < 1
        assert 0 < attention.own_answers.sum() < 1

    def test_a_lone_student_has_no_neighbours(self, model):
        (attention,) = model.read(log_of(("a", "q", "", 1))).attention(queries_of(("a", "q", "")))
        assert attention.classmates.empty

    @pytest.mark.parametrize("size", [20, 3 * MAX_CLASSMATES])
    def test_it_finds_the_few_who_have_tried_the_question(self, model, size):
        log = with_answers(quiz(size), ("s4", "new", "k0", 0), ("s9", "new", "k0", 0))
        (attention,) = model.read(log).attention(queries_of(("s1", "new", "k0")))
        assert set(attention.classmates.nlargest(2).index) == {"s4", "s9"}
        assert attention.classmates.index.is_unique

    def test_it_prefers_classmates_who_answer_alike(self, model):
        log = log_of(
            *(
                (f"s{s}", f"q{q}", "", s % 2 == q % 2)
                for q in range(25)
                for s in range(16)
                if (s, q) != (0, 24)
            )
        )
        reading, query = model.read(log), queries_of(("s0", "q24", ""))
        closest = reading.attention(query)[0].classmates.nlargest(5).index
        assert all(int(student[1:]) % 2 == 0 for student in closest)
        assert reading.predict(query)[0] > 0.7

    def test_evidence_on_a_question_arrives_through_it(self, model, monkeypatch):
        def gap():
            easy, hard = (
                model.read(
                    with_answers(quiz(20, 20), *((f"s{s}", "new", "", right) for s in range(1, 13)))
                ).predict(queries_of(("s0", "new", "")))[0]
                for right in (1, 0)
            )
            return easy - hard

        heard = gap()
        listen = network.RowAttention.forward
        monkeypatch.setattr(
            network.RowAttention, "forward", lambda *a: (0 * listen(*a)[0], listen(*a)[1])
        )
        assert heard > 0.4
        assert abs(gap()) < heard / 8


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


class TestDevices:
    @pytest.mark.parametrize(
        ("cuda", "mps", "override", "chosen"),
        [
            (True, True, "", "cuda"),
            (False, True, "", "mps"),
            (False, False, "", "cpu"),
            (True, True, "CPU", "cpu"),
        ],
    )
    def test_the_order_of_choice(self, monkeypatch, cuda, mps, override, chosen):
        monkeypatch.setattr(torch.cuda, "is_available", lambda: cuda)
        monkeypatch.setattr(torch.backends.mps, "is_available", lambda: mps)
        monkeypatch.setenv("LIVEKT_DEVICE", override)
        assert choose_device().type == chosen

    def test_one_that_is_not_there_is_refused(self, monkeypatch):
        monkeypatch.setenv("LIVEKT_DEVICE", "cuda:99")
        with pytest.raises(ModelError, match="does not offer"):
            choose_device()

    @pytest.fixture
    def failing_gpu(self):
        def make(error):
            def fail(_batch):
                raise error

            model = BuiltinModel()
            # Tensors can go to "meta" on any machine.
            model.device, model._networks["meta"] = "meta", fail
            return model

        return make

    @pytest.mark.parametrize(
        "error", [torch.OutOfMemoryError(), RuntimeError("MPS backend out of memory")]
    )
    def test_a_full_gpu_hands_over_to_the_cpu_and_says_so(self, model, failing_gpu, error):
        full = failing_gpu(error)
        assert full.replay(quiz()) == same(model.replay(quiz()))
        assert full.device == "cpu"
        assert "ran out of memory" in full.notice

    def test_any_other_failure_is_reported(self, failing_gpu):
        with pytest.raises(ModelError, match="LIVEKT_DEVICE=cpu"):
            failing_gpu(RuntimeError("driver too old")).replay(quiz())

    @pytest.mark.skipif(choose_device().type == "cpu", reason="there is no GPU")
    def test_the_gpu_agrees_with_the_cpu(self, monkeypatch):
        on_gpu = BuiltinModel()
        monkeypatch.setenv("LIVEKT_DEVICE", "cpu")
        log = quiz(100, 40)
        np.testing.assert_allclose(on_gpu.replay(log), BuiltinModel().replay(log), atol=1e-3)
        assert on_gpu.device != "cpu"
