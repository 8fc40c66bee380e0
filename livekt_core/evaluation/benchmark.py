"""Runs models on a protocol's cases, and times them."""

import hashlib
import os
import platform
import time
from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_info
from tqdm import tqdm

from livekt_core.errors import ModelError
from livekt_core.evaluation.protocols import Case, Setting
from livekt_core.evaluation.results import Experiment, Run, Truth
from livekt_core.models import Model, load_model
from livekt_core.models.tabular.model import TableModel

WARM_UP_ANSWERS = 20


def benchmark(
    data: str, settings: Sequence[Setting], models: Mapping[str, str | Model]
) -> Experiment:
    """Run each model in each setting. One that cannot run is listed with the reason."""
    results = Experiment(data, {setting.label: _truth(setting) for setting in settings})
    forecasts = sum(len(setting.cases) for setting in settings)
    for name, choice in models.items():
        try:
            model = load_model(choice)
            with tqdm(desc=model.title, total=forecasts, unit="forecast", disable=None) as bar:
                _warm_up(model, settings[0])
                results.runs[name] = {
                    setting.label: _run(model, setting, bar) for setting in settings
                }
        except ModelError as error:
            results.not_run[name] = str(error)
    return results


def _warm_up(model: Model, setting: Setting) -> None:
    """Imports and compilation happen once in a program's life, so they stay off the clock."""
    case = setting.cases[0]
    reading = _as_in_paper(model, setting, case).read(case.seen.first(WARM_UP_ANSWERS))
    reading.predict(case.queries.head(1))


def _run(model: Model, setting: Setting, bar: tqdm) -> Run:
    chances, epochs = [], []
    wall_start, cpu_start = time.perf_counter(), time.process_time()
    for case in setting.cases:
        reading = _as_in_paper(model, setting, case).read(case.seen)
        chances.append(reading.predict(case.queries))
        epochs.append(getattr(reading, "epochs", 0))
        bar.update()
    wall, cpu = time.perf_counter() - wall_start, time.process_time() - cpu_start
    count = len(setting.cases)
    return Run(
        model.title,
        _hardware(model),
        wall / count,
        cpu / count,
        sum(epochs) / count or None,
        np.concatenate(chances).round(6).tolist(),
    )


def _as_in_paper(model: Model, setting: Setting, case: Case) -> Model:
    if setting.length and isinstance(model, TableModel):
        return model.as_in_paper(setting.length, case.test_students)
    return model


def _truth(setting: Setting) -> Truth:
    hidden = pd.concat([case.hidden for case in setting.cases])
    # The same for every T, so that a student keeps their number.
    tested = set(hidden["student"]).union(*(case.test_students for case in setting.cases))
    digest = hashlib.sha256()
    for case in setting.cases:
        for answers in (case.seen.answers, case.hidden):
            # Numbering the ids first keeps the digest from being a way to test guesses at them.
            for column in ("student", "question", "skill", "correct"):
                digest.update(pd.factorize(answers[column])[0].astype("<i8").tobytes())
    return Truth(
        setting.length,
        len(setting.cases),
        digest.hexdigest()[:16],
        pd.Index(sorted(tested)).get_indexer(pd.Index(hidden["student"])).tolist(),
        hidden["correct"].astype(int).tolist(),
    )


def _hardware(model: Model) -> str:
    threads = max((pool["num_threads"] for pool in threadpool_info()), default=1)
    return (
        f"{model.device}, {threads} of {os.cpu_count()} CPU threads, "
        f"{platform.system()} {platform.machine()}"
    )
