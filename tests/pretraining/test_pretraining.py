import subprocess
import sys

import numpy as np
import pytest
from safetensors.torch import load_file

from livekt_core.cli import main
from livekt_core.evaluation.metrics import log_loss
from livekt_core.models.builtin import BuiltinModel, load_network
from livekt_core.pretraining import batches
from livekt_core.pretraining.prior import draw_classroom
from livekt_core.pretraining.simulator import simulate
from tests.models.small_classes import quiz


@pytest.fixture(scope="module")
def classes():
    rng = np.random.default_rng(0)
    return [simulate(rng, draw_classroom(rng), int(rng.integers(1, 40))) for _ in range(300)]


def test_outcomes_follow_their_true_chances(classes):
    correct = np.concatenate([simulated.answers.correct for simulated in classes])
    chance = np.concatenate([simulated.chance for simulated in classes])
    for rows in np.array_split(np.argsort(chance), 10):
        assert correct[rows].mean() == pytest.approx(chance[rows].mean(), abs=0.015)


def test_students_are_numbered_as_they_first_appear(classes):
    for simulated in classes:
        arrivals = list(dict.fromkeys(simulated.answers.steps.student.tolist()))
        assert arrivals == list(range(1, len(arrivals) + 1))


def test_the_prior_spans_hard_and_easy_classes(classes):
    rates = [simulated.answers.correct.mean() for simulated in classes]
    assert np.quantile(rates, 0.05) < 0.4
    assert np.quantile(rates, 0.95) > 0.8


def test_the_prior_has_contests_in_which_most_submissions_fail(classes):
    def is_hard_contest(answers):
        cells = set(zip(answers.steps.student, answers.steps.question, strict=True))
        return answers.correct.mean() < 0.25 and len(answers.correct) > 2 * len(cells)

    assert sum(is_hard_contest(simulated.answers) for simulated in classes) >= 6


def test_part_marks_keep_to_one_pass_mark_and_follow_the_true_chance(classes):
    part_marked = [one for one in classes if len(np.unique(one.answers.score)) > 5]
    assert len(part_marked) > 15
    correlations = []
    for (_, correct, score, _), chance in part_marked:
        wrong = correct == 0
        assert score[wrong].max(initial=0) < score[~wrong].min(initial=1)
        if len(np.unique(score[wrong])) > 3:
            correlations.append(np.corrcoef(score[wrong], chance[wrong])[0, 1])
    assert np.mean(correlations) > 0.15


def test_only_wrong_answers_have_a_mistake(classes):
    recorded = [one.answers for one in classes if one.answers.mistake.any()]
    assert len(recorded) > 50
    assert all(((answers.mistake > 0) == (answers.correct == 0)).all() for answers in recorded)


def test_without_numba_it_says_how_to_get_it(monkeypatch, capsys, tmp_path):
    monkeypatch.setitem(sys.modules, "numba", None)
    assert main(["pretrain", "-o", str(tmp_path / "weights")]) == 1
    assert "-m pip install numba" in capsys.readouterr().err


def test_a_forecast_needs_no_compiler():
    forecast = "import livekt_core as lk; lk.predict(lk.read_log('sample_data/quiz.csv'))"
    without_numba = "import sys; sys.modules['numba'] = None"
    assert subprocess.run([sys.executable, "-c", f"{without_numba}; {forecast}"]).returncode == 0


def test_pretraining_follows_its_seed_and_learns(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("LIVEKT_DEVICE", "cpu")
    monkeypatch.setattr(batches, "ANSWERS", 3000)
    monkeypatch.setattr(batches, "LARGE_SHARE", 0)
    monkeypatch.setattr("livekt_core.pretraining.training.WARM_UP_STEPS", 10)

    def pretrained(name, seed, steps):
        path = tmp_path / name
        assert main(["pretrain", "-o", str(path), "--seed", str(seed), "--steps", str(steps)]) == 0
        return path

    first, again, other = pretrained("a", 1, 2), pretrained("b", 1, 2), pretrained("c", 2, 2)
    assert first.read_bytes() == again.read_bytes()
    assert any(
        (load_file(other)[name] != tensor).any() for name, tensor in load_file(first).items()
    )

    log = quiz(30, 30)
    before, after = (
        log_loss(log.answers["correct"].to_numpy(), BuiltinModel(load_network(path)).replay(log))
        for path in (first, pretrained("d", 1, 150))
    )
    assert after < before - 0.02
    assert "Pretraining on cpu" in capsys.readouterr().err


def test_a_bad_destination_is_refused_before_the_work(tmp_path, capsys):
    assert main(["pretrain", "-o", str(tmp_path / "nowhere" / "weights")]) == 1
    assert "a folder that exists" in capsys.readouterr().err
