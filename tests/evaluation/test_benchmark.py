import json
import sys
from importlib.util import find_spec

import numpy as np
import pytest

from livekt_core import Log, ModelError
from livekt_core.cli import main
from livekt_core.evaluation.benchmark import benchmark
from livekt_core.evaluation.figure import draw
from livekt_core.evaluation.metrics import auc
from livekt_core.evaluation.protocols import class_settings, paper_settings
from livekt_core.evaluation.report import report
from livekt_core.evaluation.results import Experiment, Run, Truth
from livekt_core.evaluation.summary import summarise
from livekt_core.models import MODELS, Entry, pykt
from tests.models.small_classes import last_answers, queries_of, quiz
from tests.models.tiny_checkpoints import tiny_tabicl, tiny_tabpfn

needs_pykt = pytest.mark.skipif(not find_spec("pykt"), reason="pykt-toolkit is not installed")
TRAINED = [pytest.param(name, marks=needs_pykt) for name in ("dkt", "akt")]
EVERY_KIND = ["livekt", "tabicl", "tabpfn", "percent-correct", "best-lr", "lr", "gbm", *TRAINED]


@pytest.fixture(autouse=True)
def quick_training(monkeypatch):
    monkeypatch.setattr(pykt.AKT, "width", 16)
    monkeypatch.setattr(pykt.AKT, "blocks", 1)
    monkeypatch.setattr(pykt.AKT, "learning_rate", 3e-3)
    monkeypatch.setattr(pykt, "PATIENCE", 3)
    monkeypatch.setattr(pykt, "MOST_EPOCHS", 15)


@pytest.fixture
def class_file(tmp_path):
    path = tmp_path / "year7.csv"
    quiz(students=40, questions=10).answers.drop(columns=["time", "score"]).to_csv(
        path, index=False
    )
    return str(path)


def chances_and_truth(settings, name):
    results = benchmark("test", settings, {name: name})
    assert results.not_run == {}
    [run], [truth] = results.runs[name].values(), results.truths.values()
    return run.chances, truth.correct


@pytest.mark.parametrize("name", EVERY_KIND)
def test_no_model_gets_the_label(name, tmp_path):
    """Shuffling the hidden outcomes in the log changes no prediction, and leaves only chance."""
    if make_weights := {"tabicl": tiny_tabicl, "tabpfn": tiny_tabpfn}.get(name):
        MODELS[name].use_file(make_weights(tmp_path))
    log = quiz(students=300, questions=6)
    settings = paper_settings(log, lengths=[3])
    answers = log.answers.copy()
    hidden = answers["student"].isin(settings[0].cases[0].test_students) & (
        answers["question"] >= "q2"
    )
    answers.loc[hidden, "correct"] = np.random.default_rng(0).permutation(
        answers["correct"][hidden]
    )

    chances, correct = chances_and_truth(settings, name)
    unchanged, shuffled = chances_and_truth(paper_settings(Log(answers), lengths=[3]), name)

    assert shuffled != correct
    assert unchanged == pytest.approx(chances, abs=1e-5)
    assert auc(shuffled, unchanged) == pytest.approx(0.5, abs=0.2)
    if not make_weights:  # those have learnt nothing
        assert auc(correct, chances) > 0.7


def test_classes_with_shuffled_outcomes_cannot_be_predicted():
    answers = quiz(students=300, questions=15).answers
    shuffled = answers.assign(correct=np.random.default_rng(0).permutation(answers["correct"]))
    real, noise = (
        auc(*chances_and_truth(class_settings(Log(table), classes=15), "best-lr")[::-1])
        for table in (answers, shuffled)
    )
    assert real > 0.7
    assert noise == pytest.approx(0.5, abs=0.08)


@pytest.mark.parametrize("name", TRAINED)
def test_trained_models_stop_early_and_never_see_the_answer_that_they_predict(name, monkeypatch):
    monkeypatch.setattr(pykt, "LEAST_GAIN", 1.0)
    seen, _ = last_answers(quiz(), 3)
    reading = MODELS[name].load().read(seen)
    assert reading.epochs == 1 + pykt.PATIENCE

    history = reading._histories["s0"]
    flipped = history.clone()
    flipped[3, pykt.CORRECT] ^= 1
    before, after = reading._chances([history, flipped])
    assert before[:4].tolist() == pytest.approx(after[:4].tolist(), abs=1e-6)
    assert before[4] != after[4]
    assert 0 < reading.predict(queries_of(("new", "unseen", "unheard of")))[0] < 1
    assert "wandb" not in sys.modules


def test_without_pykt_the_message_says_how_to_get_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "pykt.models.akt", None)
    with pytest.raises(ModelError, match=r"AKT needs pyKT.*pip install --no-deps pykt-toolkit"):
        pykt.AKT()


def invented_results():
    correct = [0, 1] * 20
    truth = {f"T={n}": Truth(n, 1, "same", list(range(40)), correct) for n in (5, 10)}

    def runs(title, chances, seconds, epochs=None):
        return dict.fromkeys(truth, Run(title, "cpu", seconds, seconds / 2, epochs, chances))

    perfect, blind = [0.2, 0.8] * 20, [0.5] * 40
    by_model = {"livekt": runs("LiveKT", perfect, 0.5), "lr": runs("LR", perfect, 2)}
    return Experiment("$a$", truth, by_model | {"akt": runs("AKT", blind, 100, 12)})


def test_the_report_gives_leads_ties_and_speed_ups():
    results = invented_results()
    text = " ".join(report(results, summarise(results)).split())
    assert "| LiveKT | - | 0.223 | 0.200 | 0.5 | 0.25 | - | 200x | 200x |" in text
    assert "So few answers" in text
    assert "| LR | +0.000 (+0.000, +0.000) tie |" in text
    assert "| AKT | +0.500 (+0.500, +0.500) | 0.693 | 0.000 | 100 | 50 | 12 | 1x | 1x |" in text


def test_a_model_that_missed_a_setting_has_no_mean_and_the_report_says_so():
    results = invented_results()
    del results.runs["akt"]["T=10"]
    summaries = summarise(results)
    assert np.isnan(summaries[-1].mean_auc.value)
    assert summaries[0].wall_speed_up == 200
    assert "AKT: not run at T=10" in report(results, summaries)


def test_the_figure_plots_auc_and_time_against_t():
    results = invented_results()
    accuracy, time = draw(results, summarise(results)).axes
    assert [label.get_text() for label in time.get_xticklabels()] == ["T=5", "T=10"]
    assert [list(line.get_ydata()) for line in accuracy.lines] == [[1, 1], [1, 1], [0.5, 0.5]]
    assert [line.get_ydata()[0] for line in time.lines] == [0.5, 2, 100]


def test_the_command_lists_a_model_that_cannot_run(class_file, tmp_path, capsys, monkeypatch):
    def refuse(entry, progress=None):
        if entry.weights:
            raise ModelError("The hub refused.")

    monkeypatch.setattr(Entry, "fetch", refuse)
    saved, figure = tmp_path / "out.json", tmp_path / "out.png"
    options = ["--models", "tabicl,lr", "--json", str(saved), "--figure", str(figure)]

    assert main(["benchmark", class_file, *options]) == 0

    assert "tabicl: not run. The hub refused." in capsys.readouterr().out
    assert figure.read_bytes().startswith(b"\x89PNG")
    text = saved.read_text()
    [summary] = json.loads(text)["summary"]
    assert list(summary["settings"]) == ["T=5", "T=10"]
    assert summary["wall_speed_up"] is None
    assert '"s1' not in text
    assert main(["benchmark", class_file, "--models", "tabicl"]) == 1


def test_saved_runs_combine_into_the_table_of_one_run(class_file, tmp_path, capsys):
    def run(name, *options):
        path = str(tmp_path / name)
        assert main(["benchmark", class_file, "--json", path, *options]) == 0
        return path

    def auc_table():
        return capsys.readouterr().out.split("\n\n")[2]

    run("whole.json", "--models", "percent-correct,lr")
    whole = auc_table()
    parts = [
        run("a.json", "--models", "percent-correct", "--lengths", "10"),
        run("b.json", "--models", "percent-correct", "--lengths", "5"),
        run("c.json", "--models", "lr"),
    ]
    other_split = run("d.json", "--models", "lr", "--seed", "1")
    capsys.readouterr()

    assert main(["benchmark", "--combine", *parts]) == 0
    assert auc_table() == whole
    assert main(["benchmark", "--combine", *parts, other_split]) == 1
    assert "different data, folds or seeds" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--figure", "chart.docx"], "must end in one of: .png"),
        (["--json", "nowhere/out.json"], "a folder that exists"),
        (["--json", "year7.csv"], "It is left as it is"),
        (["--combine"], "year7.csv does not hold results"),
    ],
)
def test_mistakes_are_caught_before_any_model_runs(
    class_file, options, message, tmp_path, capsys, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    assert main(["benchmark", class_file, "--models", "lr", *options]) == 1
    printed = capsys.readouterr()
    assert message in printed.err
    assert not printed.out
