"""What the model would have expected of each answer, had it not seen that answer."""

import numpy as np
import pandas as pd

from livekt_core.insights.queries import require_log
from livekt_core.log import Log
from livekt_core.models import DEFAULT_MODEL, Model, load_model

FEWEST_FOLDS = 10
_TRIES_TOLD_APART = 3


def expected(log: Log, model: str | Model = DEFAULT_MODEL) -> pd.DataFrame:
    """`log.answers` plus `p_correct`: each answer's chance from the rest of the log.

    The student's later tries at that question are hidden with it, since they would give it away.
    In a long log, so are a few other answers, picked by their places and never by their outcomes.
    """
    require_log(log)
    answers, chosen = log.answers, load_model(model)
    if answers.empty:
        return answers.assign(p_correct=0.0)
    cells = answers.groupby(["student", "question"], sort=False)
    folds = max(chosen.answers_in_a_moment // len(answers), FEWEST_FOLDS)
    fold = np.random.default_rng(0).permutation(cells.ngroups)[cells.ngroup()] % folds
    attempt = np.minimum(cells.cumcount().to_numpy(), _TRIES_TOLD_APART - 1)

    hidden, asked = [], []
    for rows in np.split(np.argsort(fold), np.flatnonzero(np.diff(np.sort(fold))) + 1):
        for number in range(attempt[rows].max() + 1):
            hidden.append(rows[attempt[rows] >= number])
            asked.append(rows[attempt[rows] == number])
    chances = np.empty(len(answers))
    queries = answers[["student", "question", "skill"]]
    chances[np.concatenate(asked)] = chosen.read(log).predict_without(hidden, queries, asked)
    return answers.assign(p_correct=chances)
