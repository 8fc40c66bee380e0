"""Rebuild the sample classes: `python sample_data/simulate.py`. Every pupil here is invented."""

from dataclasses import dataclass, field
from datetime import datetime, timedelta
from itertools import count, cycle, islice
from pathlib import Path

import numpy as np
import pandas as pd

from sample_data.simulate_term import Planted, term

FIRST_NAMES = (
    "Amara Ben Chloe Dev Elif Finn Grace Hugo Imani Jonas Keira Luca Maya Noah Orla Pavel Quinn "
    "Rosa Samir Tess Umar Vera Will Ximena Yusuf Zoe Arlo Bea Callum Dalia Emeka"
)
SURNAMES = (
    "Okafor Marsh Bennett Rao Demir Gallagher Liu Lindqvist Clarke Weber Doyle Romano Haddad "
    "Fischer Byrne Novak Ashby Mendes Khalil Holloway Siddiqui Petrova Tanaka Vega Aydin Carver "
    "Nash Whitlock Reid"
)
# Each skill, and the strand of maths that it belongs to.
MATHS_SKILLS = {
    "Place value": "number",
    "Negative numbers": "algebra",
    "Adding fractions": "number",
    "Simplifying": "algebra",
    "Percentages": "number",
    "Solving equations": "algebra",
}
QUESTIONS_PER_SKILL = 12
MISKEYED = "Percentages 4"
QUIZ_SKILLS = ["Cells", "Forces", "Particles", "Energy"]
CONTEST = [
    ("A. Warm-up", "Loops", -2.0),
    ("B. Palindromes", "Strings", -1.0),
    ("C. Bus timetable", "Sorting", -0.5),
    ("D. Anagram pairs", "Strings~~Sorting", 0.2),
    ("E. Staircase", "Loops~~Recursion", 0.5),
    ("F. Island count", "Graphs~~Recursion", 1.0),
    ("G. Cheapest route", "Graphs", 1.6),
    ("H. Coin change", "Recursion", 2.0),
]


@dataclass
class Pupil:
    name: str
    section: str
    group: str
    ability: float
    knack: dict[str, float] = field(default_factory=dict)  # added to ability, by skill

    def chance(self, skill: str, difficulty: float) -> float:
        margin = self.ability + self.knack.get(skill, 0) - difficulty
        return 0.04 + 0.93 / (1 + np.exp(-margin))

    def answer(self, question: str, skill: str, right: bool, time: datetime) -> dict[str, object]:
        return {
            "student": self.name,
            "question": question,
            "skill": skill,
            "correct": int(right),
            "time": time.replace(microsecond=0),
            "section": self.section,
            "group": self.group,
        }


def enrol(size: int, sections: list[str], rng: np.random.Generator, skip: int = 0) -> list[Pupil]:
    # The two lists' lengths share no factor, so about 900 names come before the first repeat.
    names = zip(cycle(FIRST_NAMES.split()), cycle(SURNAMES.split()))
    return [
        Pupil(
            name=" ".join(name),
            section=sections[place % len(sections)],
            group="Bilingual" if place % 5 in (1, 4) else "One language",
            ability=rng.normal(0, 0.7),
        )
        for place, name in enumerate(islice(names, skip, skip + size))
    ]


def in_time_order(rows: list[dict[str, object]]) -> pd.DataFrame:
    return pd.DataFrame(rows).sort_values("time", kind="stable", ignore_index=True)


def maths_class(size: int = 30, seed: int = 18) -> pd.DataFrame:
    """Six weeks, a skill a week, three lessons a week; the log ends during the last lesson."""
    rng = np.random.default_rng(seed)
    pupils = enrol(size, ["8A", "8B"], rng)
    for pupil in pupils:
        pupil.ability *= 1.3
        leaning = rng.choice([-0.6, 0.6])
        pupil.knack = {
            skill: leaning * (1 if strand == "number" else -1) + rng.normal(0, 0.3)
            for skill, strand in MATHS_SKILLS.items()
        }
    struggling, fading, stuck, absent, new = (
        pupils[5],
        pupils[12],
        pupils[9],
        pupils[17],
        pupils[26],
    )
    struggling.ability, fading.ability, stuck.ability = -2.8, 0.6, 0.6
    stuck.knack["Solving equations"] = -4.2

    difficulty = {
        (skill, number): -2.7 + 0.14 * number + rng.normal(0, 0.4) + 1.5 * ("fractions" in skill)
        for skill in MATHS_SKILLS
        for number in range(1, QUESTIONS_PER_SKILL + 1)
    }
    difficulty["Percentages", 4] = -1.0  # hard enough that weaker pupils pick the keyed answer
    rows = []
    for week, skill in enumerate(MATHS_SKILLS):
        fading.ability -= 1.1 * (week >= 3)
        for lesson in range(3):
            start = datetime(2025, 9, 8, 9, 5) + timedelta(weeks=week, days=2 * lesson)
            last_lesson = (week, lesson) == (len(MATHS_SKILLS) - 1, 2)
            tasks = [(skill, 4 * lesson + step) for step in range(1, 5)]
            for pupil in pupils:
                away = not last_lesson if pupil is new else rng.random() < 0.04
                if away or (pupil is absent and week >= 4):
                    continue
                reached = 2 if pupil is new else rng.integers(1, 5) if last_lesson else len(tasks)
                time = start
                for task in tasks[:reached]:
                    question = f"{skill} {task[1]}"
                    for attempt in range(2):
                        right = rng.random() < pupil.chance(skill, difficulty[task] - attempt / 2)
                        if question == MISKEYED:
                            right = not right
                        time += timedelta(seconds=rng.uniform(90, 330))
                        rows.append(pupil.answer(question, skill, right, time))
                        if right or rng.random() < 0.5:
                            break
    return in_time_order(rows)


def quiz(size: int = 26, seed: int = 2) -> pd.DataFrame:
    """Sixteen questions in a fixed order, one try at each."""
    rng = np.random.default_rng(seed)
    skills = np.repeat(QUIZ_SKILLS, 4)
    difficulties = rng.normal(-0.8, 0.8, len(skills))
    rows = []
    for pupil in enrol(size, ["7C"], rng, skip=100):
        pupil.ability *= 1.7
        pupil.knack = {skill: rng.normal(0, 0.6) for skill in QUIZ_SKILLS}
        time = datetime(2025, 10, 14, 11, 20)
        for number, skill, difficulty in zip(count(1), skills, difficulties):
            time += timedelta(seconds=rng.uniform(30, 110))
            right = rng.random() < pupil.chance(skill, difficulty)
            rows.append(pupil.answer(f"Q{number}", skill, right, time))
    answers = in_time_order(rows)
    return answers.assign(response=options_chosen(answers, rng))


def options_chosen(answers: pd.DataFrame, rng: np.random.Generator) -> list[str]:
    """Each pupil has one of three habits, and each wrong option tempts those who have one."""
    habit = {student: rng.integers(3) for student in answers["student"].unique()}
    options = {one: rng.permutation(list("ABCD")) for one in answers["question"].unique()}
    chosen = []
    for student, question, right in answers[["student", "question", "correct"]].to_numpy():
        key, *wrong = options[question]
        tempting = habit[student] if rng.random() < 0.7 else rng.integers(3)
        chosen.append(key if right else wrong[tempting])
    return chosen


def contest(size: int = 40, seed: int = 3) -> pd.DataFrame:
    """Two hours in which pupils choose their problems, easier ones first, and may resubmit."""
    rng = np.random.default_rng(seed)
    start = datetime(2025, 11, 8, 10)
    rows = []
    for pupil in enrol(size, ["Juniors", "Seniors"], rng, skip=200):
        pupil.ability = 1.5 * pupil.ability + 0.6 * (pupil.section == "Seniors")
        time = start
        for problem, skill, difficulty in sorted(CONTEST, key=lambda p: p[2] + rng.normal(0, 0.4)):
            for attempt in range(4):
                time += timedelta(minutes=rng.uniform(3, 12))
                if time > start + timedelta(hours=2):
                    break
                right = rng.random() < pupil.chance(skill, difficulty - attempt / 5)
                rows.append(pupil.answer(problem, skill, right, time))
                if right or rng.random() < 0.2:
                    break
    return in_time_order(rows)


def weekly_quizzes(size: int = 28, seed: int = 9) -> pd.DataFrame:
    names = [pupil.name for pupil in enrol(size, [""], np.random.default_rng(seed), skip=30)]
    return term(names, seed, Planted()).drop(columns="is_miskeyed")


if __name__ == "__main__":
    for simulate in (weekly_quizzes, maths_class, quiz, contest):
        path = Path(__file__).with_name(f"{simulate.__name__}.csv")
        simulate().to_csv(path, index=False, lineterminator="\n")
