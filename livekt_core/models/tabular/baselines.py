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
    is_in_paper = False

    def fit(self, features: Numbers, correct: Numbers) -> Classifier:
        regression = LogisticRegression(C=0.5, solver="liblinear", random_state=0)
        return make_pipeline(_CountsBySkill(), regression).fit(features, correct)


class _LogOddsRows(Encoding):
    def features(self, timeline: Timeline, rows: Rows) -> Numbers:
        student, question, skill = timeline.student, timeline.question, timeline.skill
        on_skill = timeline.fading_tally(0.8, student, skill)
        on_question = timeline.fading_tally(0.8, student, question)
        tallies = [timeline.fading_tally(0.97, student), on_skill, on_question]
        tallies += [timeline.tally(question), timeline.tally(skill)]
        log_odds = [np.log((right + 1) / (tries - right + 1)) for right, tries in tallies]
        return np.column_stack([*log_odds, np.log1p(on_skill[1]), np.log1p(on_question[1])])[rows]


class LogOddsLR(TableModel):
    """A regression on seven running figures, after Pavlik and Eglington (2025)."""

    title = "Log-odds LR"
    encoding = _LogOddsRows()
    is_in_paper = False

    def fit(self, features: Numbers, correct: Numbers) -> Classifier:
        return LogisticRegression(C=0.1).fit(features, correct)
