"""Choosing a device, staying on it, and leaving it when it fails."""

from collections import Counter

import numpy as np
import pytest
import torch
from torch.utils._python_dispatch import TorchDispatchMode

import livekt_core as lk
from livekt_core.models import load_model
from livekt_core.models.builtin import BuiltinModel
from livekt_core.models.device import Processor
from livekt_core.models.tabular.tabicl import TabICL
from tests.models.small_classes import last_answers, quiz, same, with_answers
from tests.models.tiny_checkpoints import tiny_tabicl

FAILURES = [
    (torch.OutOfMemoryError("CUDA out of memory."), "ran out of memory"),
    (RuntimeError("MPS backend out of memory"), "ran out of memory"),
    (RuntimeError("CUDA error: no kernel image is available"), "cannot use this computer's GPU"),
]
needs_a_gpu = pytest.mark.skipif(Processor.best().device == "cpu", reason="there is no GPU")


@pytest.mark.parametrize(
    ("cards", "cuda", "mps", "override", "chosen", "has_notice"),
    [
        (1, True, True, "", "cuda", False),
        (0, False, True, "", "mps", False),
        (0, False, False, "", "cpu", False),
        (1, False, False, "", "cpu", True),
        (1, True, True, "CPU", "cpu", False),
    ],
)
def test_the_order_of_choice(monkeypatch, cards, cuda, mps, override, chosen, has_notice):
    monkeypatch.setattr(torch.cuda, "device_count", lambda: cards)
    monkeypatch.setattr(torch.cuda, "is_available", lambda: cuda)
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: mps)
    monkeypatch.setenv("LIVEKT_DEVICE", override)
    processor = Processor.best()
    assert (processor.device, bool(processor.notice)) == (chosen, has_notice)


def test_one_that_is_not_there_is_refused(monkeypatch):
    monkeypatch.setenv("LIVEKT_DEVICE", "cuda:99")
    with pytest.raises(lk.ModelError, match="does not offer"):
        Processor.best()


class FlakyGPU:
    """Gives `model` a second name for the CPU, on which it fails once `error` is set."""

    def __init__(self, model):
        self.model, self.error = model, None
        model.processor = Processor("cpu:0")

    def __call__(self, *_):
        if self.error and self.model.device != "cpu":
            raise self.error


@pytest.fixture
def gpu_for():
    hooks = []

    def attach(model):
        hooks.append(torch.nn.modules.module.register_module_forward_hook(gpu := FlakyGPU(model)))
        return gpu

    yield attach
    for hook in hooks:
        hook.remove()


@pytest.mark.parametrize(("error", "notice"), FAILURES)
@pytest.mark.parametrize("job", ["replay", "update", "predict", "attention", "effects"])
def test_a_failing_gpu_hands_over_to_the_cpu_and_says_so(gpu_for, error, notice, job):
    log = quiz()
    seen, hidden = last_answers(log, 3)

    def outcome(model, gpu=None):
        reading = model.read(seen)
        if gpu:
            gpu.error = error
        return {
            "replay": lambda: model.replay(log),
            "update": lambda: reading.updated(log).predict(hidden),
            "predict": lambda: reading.predict(hidden),
            "attention": lambda: reading.attention(hidden)[0].classmates.to_numpy(),
            "effects": lambda: reading.predict_without([np.arange(4)], hidden, [np.arange(3)]),
        }[job]()

    model = BuiltinModel()
    assert outcome(model, gpu_for(model)) == same(outcome(load_model()))
    assert model.device == "cpu"
    assert notice in model.notice


def test_a_general_model_hands_over_too(gpu_for, tmp_path, monkeypatch):
    monkeypatch.setenv("LIVEKT_DEVICE", "cpu")
    model, (seen, hidden) = TabICL(tiny_tabicl(tmp_path)), last_answers(quiz(), 3)
    gpu = gpu_for(model)
    reading = model.read(seen)
    before, gpu.error = reading.predict(hidden), FAILURES[0][0]
    assert reading.predict(hidden) == same(before)
    assert (model.device, "ran out of memory" in model.notice) == ("cpu", True)


def test_a_refusal_is_not_blamed_on_the_gpu():
    def refuse(_device):
        raise lk.ModelError("Too many answers.")

    processor = Processor("cuda")
    with pytest.raises(lk.ModelError):
        processor.run(refuse)
    assert processor == Processor("cuda")


class Operations(TorchDispatchMode):
    def __init__(self):
        super().__init__()
        self.counts = Counter()

    def __torch_dispatch__(self, operation, _types, arguments=(), options=None):
        self.counts[operation] += 1
        return operation(*arguments, **(options or {}))


def test_more_students_take_no_more_operations():
    """A GPU is only quick if nothing goes to it, or comes back, a student at a time."""

    def operations(students):
        seen, hidden = last_answers(quiz(students), students)
        with Operations() as watched:
            load_model().read(seen).predict(hidden)
        return watched.counts

    assert operations(70) == operations(250)


@needs_a_gpu
@pytest.mark.parametrize("students", [20, 100, 1500])
def test_the_gpu_agrees_with_the_cpu(monkeypatch, students):
    on_gpu = BuiltinModel()
    monkeypatch.setenv("LIVEKT_DEVICE", "cpu")
    extras = [(f"s{s}", "last", "k0~~k1", s % 3 / 2, "AB"[s % 2]) for s in range(students)]
    log = with_answers(quiz(students, 12), *extras)
    seen, hidden = last_answers(log, 5)

    def numbers(model):
        listed = lk.neighbours(seen, "s1", "q3", model=model)
        updated = model.read(seen.first(50)).updated(seen).predict(hidden)
        return [*model.replay(log), *updated, *listed["attention"], *listed["effect"]]

    np.testing.assert_allclose(numbers(on_gpu), numbers(BuiltinModel()), atol=1e-4)
    assert on_gpu.device != "cpu"


@needs_a_gpu
@pytest.mark.skipif(not torch.cuda.is_available(), reason="only CUDA's memory can be rationed")
def test_a_card_that_really_runs_out_of_memory_hands_over():
    model, log = BuiltinModel(), quiz(300, 40)
    torch.cuda.empty_cache()
    torch.cuda.set_per_process_memory_fraction(1e-4)
    try:
        chances = model.replay(log)
    finally:
        torch.cuda.set_per_process_memory_fraction(1.0)
    assert (model.device, "ran out of memory" in model.notice) == ("cpu", True)
    np.testing.assert_allclose(chances, BuiltinModel().replay(log), atol=1e-4)
