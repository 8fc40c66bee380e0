"""How often each kind of finding is found where planted, and reported where not.

`python -m benchmarks.findings` simulates terms of 28 pupils, and reads each one week by week.
"""

import argparse
from collections import Counter

import numpy as np
import pandas as pd

import livekt_core as lk
from livekt_core.insights.classroom import Classroom
from livekt_core.insights.findings import Flag
from livekt_core.insights.keys import key_doubts
from livekt_core.insights.outlook import review
from livekt_core.models import load_model
from sample_data.simulate_term import WEEKS, Planted, term

NAMES = [f"Pupil {number}" for number in range(28)]


def weeks_of(table: pd.DataFrame, worded: bool) -> list[Classroom]:
    """Without wording, a term could be of any subject."""
    log = lk.read_log(table.drop(columns=["is_miskeyed"] if worded else ["is_miskeyed", "wording"]))
    ends = log.answers.groupby("quiz", sort=False).size().cumsum()
    return [Classroom(log.first(end), load_model()) for end in ends]


def found_where_planted(seed: int) -> dict[str, bool]:
    """By the week after each begins."""
    falls, rises, gap = np.random.default_rng(seed).integers(3, WEEKS, 3).tolist()
    planted = Planted(falls_in=falls, rises_in=rises, gap_in=gap, miskeyed_in=0)
    weeks = weeks_of(term(NAMES, seed, planted), worded=seed % 2 == 0)

    def flags(student: int, week: int) -> set[Flag]:
        shown = (one for classroom in weeks[week - 1 : week + 1] for one in classroom.news)
        return {one.flag for one in shown if one.student == NAMES[student]}

    def has_group(week: int) -> bool:
        trapped = {NAMES[student] for student in planted.trapped}
        groups = (set(group.students) for group in weeks[week - 1].mistake_groups)
        return any(len(group & trapped) >= 0.6 * len(group | trapped) for group in groups)

    return {
        "A fall": Flag.FALLEN in flags(planted.falls, falls),
        "A fall, as a fall or a gap": bool({Flag.FALLEN, Flag.GAP} & flags(planted.falls, falls)),
        "A rise": Flag.RISEN in flags(planted.rises, rises),
        "A strong pupil's gap": Flag.GAP in flags(planted.has_gap, gap),
        "An absence": Flag.AWAY in flags(planted.away, WEEKS - 1),
        "A shared mistake, by week 2": has_group(2),
        "A shared mistake, by week 6": has_group(WEEKS),
    }


def reported_where_not(seed: int) -> dict[str, float]:
    """For each week of a class in which nothing was planted."""
    weeks = weeks_of(term(NAMES, seed, None), worded=seed % 2 == 0)[1:]
    counts = Counter(one.flag.name.capitalize() for classroom in weeks for one in classroom.news)
    counts["Shared mistake"] = sum(len(classroom.mistake_groups) for classroom in weeks)
    checks = [review(weeks[-1], quiz) for quiz in weeks[-1].quizzes[1:]]
    within = np.mean([check.within / check.students for check in checks if check])
    return {kind: count / len(weeks) for kind, count in counts.items()} | {
        "(Scores within their forecast range)": within
    }


def wrong_keys(seed: int) -> dict[str, float]:
    """In one quiz on its own, which is the hardest case, and as the latest of six."""
    results = {}
    for case, week in (("first quiz", 1), ("sixth quiz", WEEKS)):
        planted = Planted(miskeyed_in=week, trapped=range(0))
        table = term(NAMES, seed, planted)
        table = table[table["quiz"].factorize()[0] < week]
        table = table.assign(question=table["quiz"] + table["question"])
        miskeyed = set(table.loc[table["is_miskeyed"], "question"])
        for kind, columns in (("", ["response"]), (", without responses", [])):
            log = lk.read_log(table[["student", "question", "correct", *columns]])
            doubted = {doubt.question for doubt in key_doubts(log)}
            results[f"Caught in the {case}{kind}"] = len(doubted & miskeyed)
            results[f"False alarms up to the {case}{kind}"] = len(doubted - miskeyed) / (
                len(log.questions) - 1
            )
    return results


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--terms", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1000, help="of the first term")
    arguments = parser.parse_args()
    for measure in (found_where_planted, reported_where_not, wrong_keys):
        seeds = range(arguments.seed, arguments.seed + arguments.terms)
        means = pd.DataFrame(map(measure, seeds)).fillna(0).mean()
        print(f"\n{measure.__name__}: {measure.__doc__}")
        print(means.to_string(float_format="{:.3f}".format))


if __name__ == "__main__":
    main()
