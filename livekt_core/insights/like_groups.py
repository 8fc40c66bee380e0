"""Groups of students whom the model hears for each other, and what each group has in common."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from livekt_core.insights import wording
from livekt_core.insights.mistakes import Mistakes
from livekt_core.insights.tallies import by_skill, every_pair, first_tries
from livekt_core.log import Log
from livekt_core.models import Reading
from livekt_core.progress import Progress

FEWEST_STUDENTS = 4
_MOST_GROUPS, _TEACHABLE_SIZE = 8, 10
_STUDENTS_AT_ONCE = 100
_MOST_OF_THEM, _CLEAR_GAP, _CLEAR_SKILL_GAP = 0.6, 0.3, 0.15
_SKILL_TRIES = 12


class Trait(NamedTuple):
    about: str  # a question or a skill
    sentence: str


@dataclass(frozen=True)
class LikeGroup:
    """All counts are of first tries."""

    students: list[str]
    right: int
    answers: int
    mean_score: float
    in_common: list[Trait]


def link_by_attention(
    reading: Reading, students: Sequence[str], asked: pd.DataFrame, progress: Progress | None = None
) -> list[list[str]]:
    """Split `students`, keeping together those who attend to the same classmates on `asked`."""
    from scipy.cluster.hierarchy import fcluster, linkage

    ids = pd.Index(students)
    shares = np.zeros((len(ids), len(ids)))
    for start in range(0, len(ids), _STUDENTS_AT_ONCE):
        batch = ids[start : start + _STUDENTS_AT_ONCE]
        for number, attention in enumerate(reading.attention(every_pair(batch, asked))):
            columns = ids.get_indexer(attention.classmates.index)
            weights = attention.classmates.to_numpy()[columns >= 0]
            shares[start + number // len(asked), columns[columns >= 0]] += weights
        if progress:
            progress((start + len(batch)) / len(ids))

    # Nobody attends to themselves, but each belongs beside their own nearest.
    links = shares + shares.T
    np.fill_diagonal(links, links.max(axis=1))
    profiles = np.sqrt(links / links.sum(axis=1, keepdims=True).clip(1e-12))
    tree = linkage(profiles, method="ward")
    # Start from the cut where the next join is least natural, and go on while a group is too big.
    most = min(max(len(ids) // 4, 2), _MOST_GROUPS)
    natural = int(np.diff(tree[:, 2])[::-1][: most - 1].argmax()) + 2
    for count in range(natural, most + 1):
        labels = fcluster(tree, count, criterion="maxclust")
        if np.bincount(labels).max() <= max(_TEACHABLE_SIZE, len(ids) // 4):
            break
    return [ids[labels == label].tolist() for label in np.unique(labels)]


def describe(log: Log, groups: Sequence[list[str]]) -> list[LikeGroup]:
    """Each group beside all the others, from the lowest marks to the highest."""
    tries = first_tries(log.answers)
    tries = tries[tries["student"].isin([student for group in groups for student in group])]
    described = []
    for students in groups:
        is_member = tries["student"].isin(students)
        theirs, others = tries[is_member], tries[~is_member]
        in_common = [*_on_questions(theirs, others), *_on_skills(theirs, others)]
        right, mean_score = int(theirs["correct"].sum()), float(theirs["score"].mean())
        described.append(LikeGroup(students, right, len(theirs), mean_score, in_common))
    return sorted(described, key=lambda group: group.mean_score)


def _on_questions(theirs: pd.DataFrame, others: pd.DataFrame) -> list[Trait]:
    """Up to three questions on which the group stands out most. A shared mistake leads."""
    counts = _counts(theirs, others, "question")
    counts = counts[counts["size"] >= max(2, _MOST_OF_THEM * theirs["student"].nunique())]
    counts = counts[2 * counts["others_size"] >= others["student"].nunique()]
    their_mistakes, other_mistakes = Mistakes(theirs), Mistakes(others)
    found = []
    for question, right, size, others_right, others_size in counts.itertuples():
        mistake, makers = their_mistakes.commonest(question)
        also = other_mistakes.count(question, mistake)
        # From the least telling to the most: what they did, how many did, and how many others.
        shared = [
            ("got it right", right, others_right),
            ("missed it", size - right, others_size - others_right),
            (f"chose {wording.response(mistake)}", makers, also),
        ]
        for rank, (did, count, beside) in reversed(list(enumerate(shared))):
            gap = count / size - beside / others_size
            if count >= _MOST_OF_THEM * size and gap >= _CLEAR_GAP:
                few = f"only {beside}" if beside else "none"
                said = f"{_of(count, size)} {did}; {few} of the other {others_size} did."
                found.append((rank + gap, Trait(wording.brief_step(question, ""), said)))
                break
    return [finding for _, finding in sorted(found, key=lambda one: one[0])[::-1][:3]]


def _on_skills(theirs: pd.DataFrame, others: pd.DataFrame) -> list[Trait]:
    """The skill on which the group is furthest behind, if that is more than on all the rest."""
    counts = _counts(by_skill(theirs), by_skill(others), "skill")
    counts = counts[counts[["size", "others_size"]].min(axis=1) >= _SKILL_TRIES]
    if len(counts) < 2:
        return []
    behind = counts["others_sum"] / counts["others_size"] - counts["sum"] / counts["size"]
    usually = max(others["correct"].mean() - theirs["correct"].mean(), 0)
    if behind.max() - usually < _CLEAR_SKILL_GAP:
        return []
    right, size, others_right, others_size = counts.to_numpy()[behind.argmax()]
    said = (
        f"{right} of {size} right ({wording.percent(right / size)}), "
        f"against {wording.percent(others_right / others_size)}"
        " for the others."
    )
    return [Trait(f"The topic {behind.idxmax()}", said)]


def _counts(theirs: pd.DataFrame, others: pd.DataFrame, by: str) -> pd.DataFrame:
    own, rest = (
        answers.groupby(by, sort=False)["correct"].agg(["sum", "size"])
        for answers in (theirs, others)
    )
    return own.join(rest.add_prefix("others_"), how="inner")


def _of(count: int, total: int) -> str:
    if count < total:
        return f"{count} of {total}"
    return "Both" if total == 2 else f"All {total}"
