"""Which of a newer export's questions are earlier ones in other words."""

from collections.abc import Mapping
from difflib import SequenceMatcher
from itertools import product, starmap
from typing import NamedTuple

import numpy as np

from livekt_core.gradebook.attempts import has_clock_time, pair_up
from livekt_core.gradebook.entries import Asked, PlacedFile
from livekt_core.gradebook.likeness import Agreement, compare
from livekt_core.text import fold

_MOST_COMPARISONS = 2_500


class Rewording(NamedTuple):
    """It `is_sure` where the same submissions have the same answers under both labels."""

    label: str
    question: str
    earlier_label: str
    is_sure: bool


def rewordings(
    file: PlacedFile,
    matched: Mapping[str, str],
    earlier: Mapping[str, Asked],
    old: np.ndarray,
    new: np.ndarray,
    texts: Mapping[str, int],
) -> list[Rewording]:
    """Pair the labels that have come with the `earlier` questions that have gone."""
    found = set(matched.values())
    come = {one.label: n for n, one in enumerate(file.asked) if one.label not in matched}
    # A question with a tool's id would have been known by it.
    gone = [
        it for it, one in earlier.items() if it not in found and it in texts and not one.tool_id
    ]
    if not 0 < len(come) * len(gone) <= _MOST_COMPARISONS:
        return []
    new_rows = {label: _as_one(new[file.answers["asked"] == n]) for label, n in come.items()}
    old_rows = {one: _as_one(old[old["question"] == texts[one]]) for one in gone}

    def paired(label: str, question: str) -> tuple[np.ndarray, np.ndarray]:
        in_old, in_new = pair_up(old_rows[question], new_rows[label])
        return old_rows[question][in_old], new_rows[label][in_new]

    # Headings that were all tidied at once show in the paper as a whole, however easy each is.
    in_place = list(zip(come, gone, strict=False)) if len(come) == len(gone) else []
    sides = [np.concatenate(side) for side in zip(*starmap(paired, in_place), strict=True)]
    whole = compare(*sides) if sides else Agreement()
    is_same_paper = whole.suggests_a_repeat and not whole.changed

    ranked = []
    for label, question in in_place if is_same_paper else product(come, gone):
        before, after = paired(label, question)
        if not len(before):
            continue
        likeness, earlier_label = compare(before, after), earlier[question].label
        wording = SequenceMatcher(None, fold(label), fold(earlier_label)).ratio()
        is_clocked = bool((has_clock_time(before) & has_clock_time(after)).all())
        said_alike = after["response"].any() and (before["response"] == after["response"]).all()
        is_alike = not likeness.changed and (
            is_same_paper or said_alike or likeness.suggests_a_repeat
        )
        is_only_one = is_clocked and len(come) == len(gone) == 1
        if is_alike or (file.title and (is_only_one or (wording >= 0.7 and likeness.kappa > 0.3))):
            is_sure = is_clocked and (is_alike or (wording >= 0.8 and not likeness.changed))
            ranked.append((is_alike, wording, Rewording(label, question, earlier_label, is_sure)))

    chosen: dict[str, Rewording] = {}
    for *_, one in sorted(ranked, reverse=True):
        if one.label not in chosen and all(one.question != it.question for it in chosen.values()):
            chosen[one.label] = one
    return list(chosen.values())


def _as_one(attempts: np.ndarray) -> np.ndarray:
    attempts["question"] = 0
    return attempts
