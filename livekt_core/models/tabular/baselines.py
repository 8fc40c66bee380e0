"""The baselines that are fitted to each log they read."""

from collections.abc import Sequence
from typing import Self

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.compose import make_column_transformer
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder, StandardScaler

from livekt_core.models.tabular.encodings import Encoding
from livekt_core.models.tabular.model import Classifier, TableModel
from livekt_core.models.tabular.timeline import Numbers, Rows, Timeline


class LR(TableModel):
    title = "LR"

    def fit(self, features: Numbers, correct: Numbers) -> Classifier:
        columns = make_column_transformer(
            (OneHotEncoder(handle_unknown="ignore"), list(self.encoding.categorical)),
            remainder=StandardScaler(),
        )
        return make_pipeline(columns, LogisticRegression(max_iter=1000)).fit(features, correct)


class GBM(TableModel):
    title = "GBM"

    def fit(self, features: Numbers, correct: Numbers) -> Classifier:
        # The booster cannot bin a column that is all padding, and no real cell is this low.
        pad = FunctionTransformer(np.nan_to_num, kw_args={"nan": -3})
        booster = HistGradientBoostingClassifier(random_state=0)
        return make_pipeline(pad, booster).fit(features, correct)


class _CountRows(Encoding):
    """Question, skill, then the student's right answers and tries: overall and on the skill."""

    @property
    def categorical(self) -> Sequence[int]:
        return (0, 1)

    def features(self, timeline: Timeline, rows: Rows) -> Numbers:
        overall = timeline.tally(timeline.student)
        on_skill = timeline.tally(timeline.student, timeline.skill)
        counts = np.log1p([*overall, *on_skill])
        return np.column_stack([timeline.question, timeline.skill, *counts])[rows]


class _CountsBySkill(TransformerMixin, BaseEstimator):
    """Gives each question and skill a weight, and each skill its own slopes for its counts."""

    def fit(self, features: Numbers, _correct: Numbers) -> Self:
        self.questions_ = OneHotEncoder(handle_unknown="ignore").fit(features[:, :1])
        self.skills_ = OneHotEncoder(handle_unknown="ignore").fit(features[:, 1:2])
        return self

    def transform(self, features: Numbers) -> sparse.csr_matrix:
        questions = self.questions_.transform(features[:, :1])
        skills = self.skills_.transform(features[:, 1:2])
        slopes = [skills.multiply(count[:, None]) for count in features[:, -2:].T]
        return sparse.hstack([questions, skills, features[:, 2:], *slopes], format="csr")


class BestLR(TableModel):
    """The logistic regression of Gervet, Koedinger, Schneider and Mitchell (2020)."""

    title = "Best-LR"
    encoding = _CountRows()

    def fit(self, features: Numbers, correct: Numbers) -> Classifier:
        regression = LogisticRegression(C=0.5, solver="liblinear", random_state=0)
        return make_pipeline(_CountsBySkill(), regression).fit(features, correct)

    def as_in_paper(self, length: int, test_students: frozenset[str] = frozenset()) -> Self:
        """The paper has no Best-LR, and its columns are what defines it."""
        return self
