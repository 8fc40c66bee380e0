"""Topics for untagged questions: their quiz's title, or what their wording suggests."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from livekt_core.gradebook.catalogue import is_worded
from livekt_core.log import Log, skills_spelt_alike

_NOISE = re.compile(
    r"\(\d+(?:-\d+)?\)|\((?:responses|antworten)\)|^\W*(?:week|wk|lesson|unit|woche|semaine)\W*\d+"
    r"|\b(?:kahoot|quiz|results|grades|responses)\b\W*$",
    re.IGNORECASE,
)
_TERM = re.compile(r"[\u3040-\u9fff]|[^\W\d_]+|[^\w\s.,?!'\")]")
_MOST_QUESTIONS = 1500
_ALIKE, _CLEARLY = 0.42, 0.12  # cosines: enough to go by, and the lead over a question's own quiz
_SAME = 0.99
_SMALLEST_CLUSTER = 3
_INSTRUCTIONS = {"work", "write", "calculate", "following", "true", "false", "choose", "select"}


def topic_of(title: str) -> str:
    """ "Week 3 Percentages (1)" is about "Percentages"."""
    return _NOISE.sub("", title.replace("_", " ")).strip(" -–:") or title


def with_topics(log: Log) -> Log:
    """`log` with a topic for each untagged answer: that of the quiz that first had its question."""
    answers = log.answers
    is_untagged = (answers["skill"] == "") & (answers["quiz"] != "")
    if not is_untagged.any():
        return log
    tags, titles = answers["skill"].unique().tolist(), log.questions["quiz"]
    topics = skills_spelt_alike([*tags, *map(topic_of, titles)])[len(tags) :]
    defaults = answers["question"].map(dict(zip(titles.index, topics, strict=True)))
    skills = answers["skill"].mask(is_untagged, defaults).astype("str")
    return replace(log, answers=answers.assign(skill=skills))


def suggested_topics(log: Log) -> dict[str, str]:
    """By untagged question, a topic that fits its wording better than its quiz's title does."""
    tags = log.answers.groupby("question", sort=False)["skill"].last()
    table = log.questions.assign(tag=tags).tail(_MOST_QUESTIONS)
    table = table[[is_worded([text]) for text in table["wording"]]]
    if (table["tag"] != "").all():
        return {}
    table = table.assign(topic=table["tag"].mask(table["tag"] == "", table["quiz"].map(topic_of)))
    likeness = _likeness(table["wording"].tolist())
    found = _from_like_questions(table, likeness)
    return found | _from_clusters(table, likeness, found)


def _likeness(wordings: list[str]) -> np.ndarray:
    from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS, TfidfVectorizer

    def terms(wording: str) -> list[str]:
        """Stems and symbols. "3/4 of 28" and "2/5 of 60" are one kind of question."""
        words = _TERM.findall(wording.lower().replace("%", " percent "))
        stems = [one[:6] for one in words if one not in ENGLISH_STOP_WORDS | _INSTRUCTIONS]
        return stems or [""]

    vectors = TfidfVectorizer(analyzer=terms, sublinear_tf=True).fit_transform(wordings)
    likeness = (vectors @ vectors.T).toarray()
    np.fill_diagonal(likeness, 0)
    return likeness


def _from_like_questions(table: pd.DataFrame, likeness: np.ndarray) -> dict[str, str]:
    """A question goes with tagged ones, or with an earlier quiz's, if it is clearly like them."""
    topics, quiz = table["topic"].to_numpy().copy(), table["quiz"].factorize()[0]
    is_tagged, found = (table["tag"] != "").to_numpy(), {}
    for row in np.flatnonzero(~is_tagged).tolist():
        sources = likeness[row] * (is_tagged | (quiz < quiz[row]))
        own = np.sort(likeness[row] * (~is_tagged & (quiz == quiz[row])))[-2:].mean()
        best = int(sources.argmax())
        is_clear = is_tagged[best] or sources[best] > min(own + _CLEARLY, _SAME)
        if sources[best] >= _ALIKE and is_clear and topics[best] not in ("", topics[row]):
            found[table.index[row]] = topics[row] = topics[best]
    return found


def _from_clusters(
    table: pd.DataFrame, likeness: np.ndarray, placed: Mapping[str, str]
) -> dict[str, str]:
    """Several like questions within a quiz make a finer topic, named for the words they share."""
    from sklearn.cluster import AgglomerativeClustering
    from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

    found: dict[str, str] = {}
    is_left = (table["tag"] == "") & ~table.index.isin(list(placed))
    for quiz in table.loc[is_left, "quiz"].unique():
        rows = np.flatnonzero(is_left & (table["quiz"] == quiz))
        if len(rows) < 2 * _SMALLEST_CLUSTER:
            continue
        grouping = AgglomerativeClustering(
            None, metric="precomputed", linkage="average", distance_threshold=0.7
        )
        clusters = grouping.fit_predict(1 - likeness[np.ix_(rows, rows)])
        words = [
            dict.fromkeys(re.findall(r"[^\W\d_]{4,}", it.lower()))
            for it in table["wording"].iloc[rows]
        ]
        in_quiz = Counter(word for its in words for word in its)
        for cluster in np.flatnonzero(np.bincount(clusters) >= _SMALLEST_CLUSTER):
            members = np.flatnonzero(clusters == cluster)
            counts = Counter(word for member in members for word in words[member])
            name = [
                word
                for word, count in counts.items()
                if count == len(members) == in_quiz[word] < 0.7 * len(rows)
                and word not in ENGLISH_STOP_WORDS | _INSTRUCTIONS
                and word[:6] not in quiz.lower()
            ]
            if name:
                topic = " ".join(filter(None, [topic_of(quiz) + ":" * bool(quiz), *name[:2]]))
                found |= dict.fromkeys(table.index[rows[members]], topic)
    return found
