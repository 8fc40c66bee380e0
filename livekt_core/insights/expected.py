"""What the model would have expected of each answer, had it not seen that answer."""

import numpy as np
import pandas as pd

from livekt_core.insights.queries import require_log
from livekt_core.log import Log
from livekt_core.models import DEFAULT_MODEL, Model, Reading, load_model
from livekt_core.models.base import Chances, Rows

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
    folds = max(chosen.answers_in_a_moment // len(answers), FEWEST_FOLDS)
    return answers.assign(
        p_correct=hidden_in_turn(chosen.read(log), np.arange(len(answers)), folds)
    )


def hidden_in_turn(reading: Reading, wanted: Rows, folds: int) -> Chances:
    """The chances of some rows of the log, from so many readings that each hide a share of them."""
    answers = reading.log.answers
    cells = answers.groupby(["student", "question"], sort=False)
    cell, attempt = (
        cells.ngroup().to_numpy(),
        np.minimum(cells.cumcount().to_numpy(), _TRIES_TOLD_APART - 1),
    )
    involved = np.flatnonzero(np.isin(cell, cell[wanted]))
    distinct, places = np.unique(cell[involved], return_inverse=True)
    fold = np.random.default_rng(0).permutation(len(distinct))[places] % folds
    is_wanted = np.isin(np.arange(len(answers)), wanted)

    hidden, asked = [], []
    for rows in np.split(involved[np.argsort(fold)], np.flatnonzero(np.diff(np.sort(fold))) + 1):
        for number in np.unique(attempt[rows][is_wanted[rows]]):
            hidden.append(rows[attempt[rows] >= number])
            asked.append(rows[(attempt[rows] == number) & is_wanted[rows]])
    chances = np.empty(len(answers))
    queries = answers[["student", "question", "skill"]]
    chances[np.concatenate(asked)] = reading.predict_without(hidden, queries, asked)
    return chances[wanted]
