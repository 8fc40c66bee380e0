"""What cannot run everywhere. Each test skips with its reason."""

import os
from pathlib import Path

import pytest
import torch
from numpy.testing import assert_allclose

from livekt_core.evaluation.metrics import auc
from livekt_core.models import MODELS
from livekt_core.models.tabular.tabicl import TabICL
from livekt_core.models.tabular.tabpfn import TabPFN
from tests.models.small_classes import last_answers, quiz
from tests.models.tiny_checkpoints import tiny_tabicl, tiny_tabpfn

GPUS = {"cuda": torch.cuda.is_available(), "mps": torch.backends.mps.is_available()}


@pytest.mark.parametrize("name", [name for name, entry in MODELS.items() if entry.weights])
def test_released_weights_predict_a_class(name):
    entry, folder = MODELS[name], os.environ.get("LIVEKT_TEST_WEIGHTS")
    if not folder or not Path(folder, entry.weights.file_name).is_file():
        pytest.skip("LIVEKT_TEST_WEIGHTS does not name a folder with the released weights")
    entry.use_file(Path(folder, entry.weights.file_name))
    seen, hidden = last_answers(quiz(students=60, questions=7), 60)

    reading = entry.load().read(seen)

    assert auc(hidden["correct"], reading.predict(hidden)) > 0.7
    [attention] = reading.attention(hidden.head(1))
    assert attention.classmates.sum() + attention.own_answers.sum() == pytest.approx(1, abs=1e-3)


@pytest.mark.parametrize("gpu", GPUS)
@pytest.mark.parametrize("version", ["tabicl", "tabpfn_v2", "tabpfn_v2_5", "tabpfn_v3"])
def test_a_gpu_agrees_with_the_cpu(gpu, version, tmp_path, monkeypatch):
    if not GPUS[gpu]:
        pytest.skip(f"this computer has no {gpu} device")
    seen, hidden = last_answers(quiz(), 3)

    def run_on(device):
        monkeypatch.setenv("LIVEKT_DEVICE", device)
        (folder := tmp_path / device).mkdir()
        is_tabicl = version == "tabicl"
        model = TabICL(tiny_tabicl(folder)) if is_tabicl else TabPFN(tiny_tabpfn(folder, version))
        reading = model.read(seen)
        assert next(model.network.parameters()).device.type == device
        return [*reading.predict(hidden), *reading.attention(hidden)[0].classmates]

    assert_allclose(run_on(gpu), run_on("cpu"), atol=2e-3)
