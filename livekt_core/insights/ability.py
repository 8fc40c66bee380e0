"""A rough, quick measure of each student against the class, for rules that need no model."""

import numpy as np
import pandas as pd
from scipy.special import logit

log_sum = np.logaddexp.reduce  # far quicker than SciPy's, on a few dozen numbers


def ease(tries: pd.DataFrame) -> pd.Series:
    """For each try, the log-odds of a right answer to its question in this class."""
    outcomes = tries.groupby("question", sort=False)["correct"]
    return logit((outcomes.transform("sum") + 1) / (outcomes.transform("size") + 2))


def strength_elsewhere(tries: pd.DataFrame) -> pd.Series:
    """For each try, its student's lead over the class in log-odds, from their other tries."""
    usual = tries.groupby("question", sort=False)["correct"].transform("mean")
    parts = pd.DataFrame({"surplus": tries["correct"] - usual, "weight": usual * (1 - usual)})
    others = parts.groupby(tries["student"], sort=False).transform("sum") - parts
    return pd.Series(np.clip(others["surplus"] / (0.85 * others["weight"] + 1), -3, 3))
