"""Each student's share of right answers: what a gradebook already tells the teacher."""

import pandas as pd

from livekt_core.log import Log
from livekt_core.models.base import Chances, Model, Reading
from livekt_core.progress import Progress


def _smoothed(right: pd.Series, answered: pd.Series) -> Chances:
    """One imagined right and one wrong answer keep a short record away from 0% and 100%."""
    return ((right + 1) / (answered + 2)).to_numpy(dtype=float)


class _SharesRight(Reading):
    def predict(self, queries: pd.DataFrame) -> Chances:
        tally = self.log.answers.groupby("student")["correct"].agg(["sum", "size"])
        tally = tally.reindex(queries["student"], fill_value=0)
        return _smoothed(tally["sum"], tally["size"])


class PercentCorrect(Model):
    title = "Percent correct"

    def read(self, log: Log) -> Reading:
        return _SharesRight(self, log)

    def replay(self, log: Log, progress: Progress | None = None) -> Chances:
        correct = log.answers["correct"].astype(int)
        by_student = correct.groupby(log.answers["student"])
        return _smoothed(by_student.cumsum() - correct, by_student.cumcount())
