"""TabICL and every TabPFN version, through the real libraries, on tiny checkpoints."""

import gc
from concurrent.futures import ThreadPoolExecutor
from types import FunctionType, ModuleType

import numpy as np
import pytest
import torch
from numpy.testing import assert_allclose

import livekt_core as lk
from livekt_core.evaluation.metrics import auc
from livekt_core.models.tabular import tabicl, tabpfn
from livekt_core.models.tabular.encodings import AnswerRows
from tests.models.small_classes import last_answers, log_of, queries_of, quiz
from tests.models.tiny_checkpoints import tiny_tabicl, tiny_tabpfn

TABPFNS = ["tabpfn_v2", "tabpfn_v2_5", "tabpfn_v2_6", "tabpfn_v3", "tabpfn_v3_5"]
SEEN, QUERIES = last_answers(quiz(), 3)


@pytest.fixture(scope="module")
def models(tmp_path_factory):
    folder = tmp_path_factory.mktemp("weights")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("LIVEKT_DEVICE", "cpu")
        loaded = {name: tabpfn.TabPFN(tiny_tabpfn(folder, name)) for name in TABPFNS}
        return loaded | {"tabicl": tabicl.TabICL(tiny_tabicl(folder))}


@pytest.fixture(params=["tabicl", *TABPFNS])
def model(request, models):
    return models[request.param]


@pytest.fixture(params=["tabicl", "tabpfn_v2", "tabpfn_v3"])
def family(request, models):
    """One of each way of reading attention."""
    return models[request.param]


def random_table(rows=30):
    rng = np.random.default_rng(0)
    return rng.normal(size=(rows, 4)), np.arange(rows) % 2, rng.normal(size=(5, 4))


def call_of(layer, classifier, asked):
    """The layer's input, cached context and output while the library predicts."""
    calls = []
    with layer.register_forward_hook(lambda _, *call: calls.append(call), with_kwargs=True):
        classifier.predict_proba(asked)
    [(inputs, options, output)] = calls
    return inputs[0], options["cached_kv"], output


@torch.inference_mode()
def test_tabicl_attention_reproduces_its_layers_output(models):
    model, (features, correct, asked) = models["tabicl"], random_table()
    layer, classifier = model.last_attention, model.fit(features, correct)
    rows, cached, output = call_of(layer, classifier, asked)

    weights = tabicl.attention_weights(layer, rows, cached.key)

    rebuilt = layer.out_proj((weights @ cached.value).transpose(1, 2).flatten(2))
    assert_allclose(rebuilt, output, atol=1e-5)
    assert_allclose(model.look(classifier, asked), weights.mean(dim=(0, 1)), atol=1e-6)


@pytest.mark.parametrize("version", TABPFNS[:3])
def test_tabpfn_2_attention_reproduces_its_layers_output(models, version):
    model, (features, correct, asked) = models[version], random_table()
    layer, classifier = model.last_attention, model.fit(features, correct)
    cells, cached, (output, _) = call_of(layer, classifier, asked)

    with torch.inference_mode():
        weights = tabpfn.attention_weights(layer, cells[-1], cached.key[-1])
        rebuilt = layer.out_projection(
            (weights @ cached.value[-1, :, 0]).transpose(0, 1).flatten(1)
        )

    assert_allclose(rebuilt, output[-1], atol=1e-5)
    thinking_rows = 0 if version == "tabpfn_v2" else 64
    on_context = weights.mean(dim=0)[:, thinking_rows:]
    expected = on_context / on_context.sum(dim=1, keepdim=True)
    assert_allclose(model.look(classifier, asked), expected, atol=1e-6)


@pytest.mark.parametrize("version", TABPFNS[3:])
def test_tabpfn_3_attention_is_the_vote_behind_its_chance(models, version):
    model, (features, correct, asked) = models[version], random_table()
    classifier = model.fit(features, correct)
    vote = model.look(classifier, asked) @ correct
    sharpened = 1 / (1 + (1 / vote - 1) ** (1 / classifier.softmax_temperature_))
    assert_allclose(classifier.predict_proba(asked)[:, 1], sharpened, atol=1e-3)


def test_reordering_the_context_moves_the_weights_with_it(model):
    features, correct, asked = random_table()
    order = np.random.default_rng(1).permutation(len(correct))
    weights = model.look(model.fit(features, correct), asked)
    reordered = model.look(model.fit(features[order], correct[order]), asked)
    assert np.abs(reordered - weights).max() > 1e-3
    assert_allclose(reordered, weights[:, order], atol=1e-4)


def test_attention_is_summed_by_student_and_mapped_back_to_answers(family, monkeypatch):
    monkeypatch.setattr(family, "encoding", AnswerRows(most_rows=20))
    reading, query = family.read(SEEN), queries_of(("s7", "q5", "k2"))
    [weights] = family.look(reading.classifier, reading._features(query))
    owners = SEEN.answers["student"].to_numpy()[reading.rows]

    [attention] = reading.attention(query)

    assert len(reading.rows) == 20
    assert attention.classmates.to_dict() == pytest.approx(
        {student: weights[owners == student].sum() for student in set(owners) - {"s7"}}
    )
    assert set(SEEN.answers["student"][attention.own_answers.index]) == {"s7"}
    assert attention.classmates.sum() + attention.own_answers.sum() == pytest.approx(1, abs=1e-5)


def test_neighbours_have_attention_and_the_effect_of_leaving_them_out(family):
    listed = lk.neighbours(SEEN, "s7", "q5", k=2, model=family)
    assert list(listed.columns[:3]) == ["student", "attention", "effect"]
    assert listed["attention"].is_monotonic_decreasing
    whole, without = (
        lk.predict(log, queries_of(("s7", "q5", "")), model=family)["p_correct"].item()
        for log in (SEEN, SEEN.without(listed["student"][0]))
    )
    assert whole != without
    assert listed["effect"][0] == pytest.approx(whole - without, abs=1e-6)


@pytest.mark.parametrize("version", TABPFNS[:3])
def test_version_2_does_not_depend_on_the_devices_own_random_numbers(models, version, monkeypatch):
    """Another device is played by a `randn` that gives other numbers when told where to draw."""
    expected, randn = models[version].read(SEEN).predict(QUERIES), torch.randn
    monkeypatch.setattr(torch, "randn", lambda *a, **how: randn(*a, **how) + ("device" in how))
    assert_allclose(models[version].read(SEEN).predict(QUERIES), expected, atol=1e-7)


def test_no_query_affects_another(model):
    queries = queries_of(("s7", "q5", "k2"), ("new", "unseen", ""), ("s7", "other", "k9"))
    reading = model.read(SEEN)
    together = reading.predict(queries)
    assert len(set(together.round(5))) == 3
    assert_allclose([reading.predict(queries[n : n + 1])[0] for n in range(3)], together, atol=1e-5)


@pytest.mark.parametrize(
    "answers",
    [
        [],
        [("a", "q", "", 1)],
        [("a", "q", "", 0), ("b", "q", "", 0), ("c", "q", "", 0)],
        [("a", "q", "", 0), ("b", "q", "", 1)],
    ],
    ids=["empty", "one answer", "all wrong", "two answers"],
)
def test_tiny_and_one_outcome_classes_get_a_chance_short_of_certainty(family, answers):
    reading, query = family.read(log_of(*answers)), queries_of(("z", "q", ""))
    assert 0 < reading.predict(query)[0] < 1
    [attention] = reading.attention(query)
    assert set(attention.classmates.index) == {student for student, *_ in answers}
    assert attention.classmates.sum() <= 1 + 1e-6


def test_no_queries_give_no_chances(family):
    reading = family.read(SEEN)
    assert len(reading.predict(queries_of())) == len(reading.attention(queries_of())) == 0


def test_the_papers_encoding_runs_the_whole_ensemble_on_a_row_per_student(family):
    reading = family.as_in_paper(6, frozenset(QUERIES["student"])).read(SEEN)
    assert reading.classifier.n_features_in_ == 17
    assert reading.classifier.n_estimators != 1
    assert np.ptp(reading.predict(QUERIES)) > 0
    classmates = reading.attention(QUERIES)[0].classmates
    assert list(classmates.index) == ["s0", "s1", "s2", "s3", "s4"]
    assert classmates.sum() == pytest.approx(1, abs=1e-5)


def test_two_classes_at_once_do_not_mix(models):
    readings = [models["tabicl"].read(quiz(seed=seed)) for seed in range(2)]

    def ask(reading):
        return np.append(reading.predict(QUERIES), reading.attention(QUERIES)[0].classmates)

    expected = [ask(reading) for reading in readings]
    with ThreadPoolExecutor(4) as pool:
        assert_allclose(list(pool.map(ask, readings * 10)), expected * 10, atol=1e-6)


def numbers_held_by(root):
    held, seen, waiting = 0, set(), [root]
    while waiting:
        item = waiting.pop()
        if id(item) in seen or isinstance(item, type | ModuleType | FunctionType):
            continue
        seen.add(id(item))
        if isinstance(item, torch.Tensor | np.ndarray):
            held += int(np.prod(item.shape))
        else:
            waiting += gc.get_referents(item)
    return held


def test_the_shared_model_keeps_nothing_of_a_class(model):
    def held_after(log):
        reading = model.read(log)
        reading.attention(QUERIES)
        reading.predict(QUERIES)
        return numbers_held_by(model), numbers_held_by(reading)

    (small, small_reading), (large, large_reading) = held_after(quiz(8)), held_after(quiz(16))
    assert small_reading < large_reading
    assert small == large


@pytest.mark.parametrize(
    ("failure", "message"),
    [
        (torch.OutOfMemoryError("CUDA out of memory"), "ran out of memory. Close other programs"),
        (ValueError("deep in the library"), r"failed on this class \(ValueError\)"),
    ],
)
def test_a_failure_is_reported_and_the_model_still_works(family, failure, message):
    def fail(*_):
        raise failure

    reading = family.read(SEEN)
    with (
        torch.nn.modules.module.register_module_forward_pre_hook(fail),
        pytest.raises(lk.ModelError, match=message),
    ):
        reading.predict(QUERIES)
    assert len(reading.predict(QUERIES)) == 3


def test_a_briefly_trained_tabicl_reads_the_class_through_the_adapter(tmp_path):
    class ToldTheOpposite(tabicl.TabICL):
        def fit(self, features, correct):
            return super().fit(features, 1 - correct)

    weights = tiny_tabicl(tmp_path, training_steps=200, seed=4)
    seen, hidden = last_answers(quiz(students=150, questions=7), 150)
    for model, correct in [
        (tabicl.TabICL(weights), hidden["correct"]),
        (ToldTheOpposite(weights), 1 - hidden["correct"]),
    ]:
        assert auc(correct, model.read(seen).predict(hidden)) > 0.7
