"""Six weekly multiple-choice quizzes, with things for a teacher to find planted in them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import expit

Numbers = Callable[[int, int], int]


class Item(NamedTuple):
    """The first option is right. In a `trap`, the second comes of ignoring the minus sign."""

    topic: str
    wording: str
    options: list[str]
    trap: bool = False


def negatives(kind: int, draw: Numbers) -> Item:
    a, b = draw(7, 19), draw(2, 5)
    wording, options = [
        (f"Work out {a} − (−{b})", [a + b, a - b, b - a, -a - b]),
        (f"Work out −{a} + {b}", [b - a, -a - b, a + b, a - b]),
        (
            f"It is {b}°C and gets {a} degrees colder. What is the temperature?",
            [b - a, a - b, a + b, -a],
        ),
    ][kind]
    return Item("Negative numbers", wording, list(map(str, options)), trap=kind == 0)


def decimals(kind: int, draw: Numbers) -> Item:
    a, b = draw(11, 49), draw(6, 9)
    wording, options = [
        (f"Multiply 0.{a} by 100", [a, a / 10, a * 10, a / 100]),
        (
            f"Add 0.{a} and 0.{b}",
            [a / 100 + b / 10, (a + b) / 100, (a + b) / 10, a / 10 + b / 10 + 1],
        ),
        (f"Round {b}.{a}7 to two decimal places", [b + (a + 1) / 100, b + a / 100, b, b + 1]),
    ][kind]
    return Item("Decimals", wording, [f"{option:.4g}" for option in options])


def ratio(kind: int, draw: Numbers) -> Item:
    a, b = draw(5, 14), draw(3, 4)
    wording, options = [
        (
            f"Share £{a * (b + 1)} in the ratio 1 : {b}. What is the smaller share?",
            [a, a * b, a + 1, b + 1 + 20],
        ),
        (f"{b} tickets cost £{a * b}. What do 7 cost?", [7 * a, 7 * a * b, a * b + 7, a]),
        (
            f"Red and blue beads are in the ratio {b} : 2. With {2 * a} blue, how many are red?",
            [a * b, 2 * a * b, 2 * a + b - 2, a],
        ),
    ][kind]
    return Item("Ratio", wording, list(map(str, options)))


def area(kind: int, draw: Numbers) -> Item:
    a, b = 2 * draw(4, 9), draw(5, 7)
    wording, options = [
        (f"Find the area of a rectangle {a} cm by {b} cm", [a * b, 2 * (a + b), a + b, 2 * a * b]),
        (f"Find the perimeter of a garden {a} m by {b} m", [2 * (a + b), a * b, a + b, 2 * a + b]),
        (
            f"A triangle has base {a} cm and height {b} cm. Find its area",
            [a * b // 2, a * b, a + b, a * b + 2],
        ),
    ][kind]
    return Item("Area and perimeter", wording, list(map(str, options)))


def powers(kind: int, draw: Numbers) -> Item:
    a = draw(4, 15)
    wording, options = [
        (f"What is {a} squared?", [a * a, 2 * a, a + 2, 10 * a + 2]),
        (f"What is the square root of {4 * a * a}?", [2 * a, 2 * a * a, a, 4 * a + 1]),
        (f"What is the cube of {a}?", [a**3, 3 * a, a * a, a + 3]),
    ][kind]
    return Item("Powers and roots", wording, list(map(str, options)))


TOPICS = [negatives, decimals, ratio, area, powers]
WEEKS = len(TOPICS) + 1


@dataclass(frozen=True)
class Planted:
    """Students go by their place in the list, and weeks count from 1."""

    falls: int = 0
    falls_in: int = 5
    rises: int = 1
    rises_in: int = 4
    has_gap: int = 2
    gap_in: int = 4
    away: int = 3
    trapped: range = range(4, 10)
    miskeyed_in: int = 6


def papers(rng: np.random.Generator) -> Iterator[tuple[str, list[Item]]]:
    """Nine questions on the week's topic and two on earlier ones, and then a review."""
    seen: dict[str, Item] = {}

    def fresh(topic: Callable[[int, Numbers], Item], kind: int) -> Item:
        while (
            item := topic(kind, lambda low, high: int(rng.integers(low, high + 1)))
        ).wording in seen or len(set(item.options)) < 4:
            pass
        return seen.setdefault(item.wording, item)

    firsts = []
    for week, topic in enumerate(TOPICS):
        items = [fresh(topic, place % 3) for place in range(9)]
        firsts.append(items[0])
        revision = [fresh(negatives, 0), fresh(TOPICS[week - 1], 1)] if week else []
        yield f"Week {week + 1} {items[0].topic}", items + revision
    yield (
        f"Week {WEEKS} Review",
        firsts + [fresh(topic, 2) for topic in TOPICS] + [fresh(negatives, 0)],
    )


def term(names: list[str], seed: int, planted: Planted | None) -> pd.DataFrame:
    """A row per answer. `is_miskeyed` marks the question whose key was typed wrongly."""
    rng = np.random.default_rng(seed)
    ability, rows, eases = rng.normal(0, 0.9, len(names)), [], {}
    knacks: dict[str, np.ndarray] = {}
    if planted:
        ability[[planted.falls, planted.rises, planted.has_gap]] = 1.7, -1.4, 1.8
    for week, (title, items) in enumerate(papers(rng), 1):
        level, present = ability.copy(), np.ones(len(names), dtype=bool)
        if planted:
            level[planted.falls] -= 3 * (week >= planted.falls_in)
            level[planted.rises] += 3 * (week >= planted.rises_in)
            present[planted.away] = week < WEEKS - 1
        start = pd.Timestamp("2026-09-08 10:05") + pd.Timedelta(weeks=week - 1)
        for place, item in enumerate(items):
            knack = knacks.setdefault(item.topic, rng.normal(0, 0.4, len(names)))
            ease, slope, lures = eases.setdefault(
                item.wording,
                (rng.normal(0.5, 0.9), rng.lognormal(0, 0.25), rng.dirichlet([2, 1, 1])),
            )
            knows = expit(slope * (level + knack) + ease)
            if planted and item.topic == TOPICS[planted.gap_in - 1](0, max).topic:
                knows[planted.has_gap] = expit(ease - 1.8)
            choices = np.where(
                rng.random(len(names)) < 0.1 + 0.9 * knows,
                0,
                1 + rng.choice(3, len(names), p=lures),
            )
            if planted and item.trap:
                choices[[one for one in planted.trapped if rng.random() < 0.85]] = 1
            is_miskeyed = bool(planted and week == planted.miskeyed_in and place == 7)
            key = int(rng.integers(1, 4)) if is_miskeyed else 0
            for student in np.flatnonzero(present):
                rows.append(
                    {
                        "student": names[student],
                        "quiz": title,
                        "question": f"Q{place + 1}",
                        "wording": item.wording,
                        "response": item.options[choices[student]],
                        "key": item.options[key],
                        "correct": int(choices[student] == key),
                        "time": start + pd.Timedelta(seconds=17 * int(student)),
                        "is_miskeyed": is_miskeyed,
                    }
                )
    return pd.DataFrame(rows).sort_values("time", kind="stable", ignore_index=True)
