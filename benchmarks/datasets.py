"""Convert the public logs of docs/benchmarks.md: `python -m benchmarks.datasets CLONES OUT`.

CLONES is a folder in which you have run `git clone` on any of their repositories.
"""

import argparse
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd

COLUMNS = ["student", "question", "skill", "correct"]
FIRST_ANSWERS = 100
FORGET_SE_SKILLS = {  # from that repository's README
    1: "Git",
    2: "Design Patterns",
    3: "Software Testing",
    4: "Data Structures",
    5: "Android",
    6: "Tokeniser & Parser",
    7: "Persistent Data",
    8: "Refactoring",
    9: "Design by Contract",
    10: "Intellectual Property",
}


def first_answers(log: pd.DataFrame) -> pd.DataFrame:
    return log.groupby("student").head(FIRST_ANSWERS)


def with_shuffled_students(log: pd.DataFrame) -> pd.DataFrame:
    # Classes are drawn from neighbouring students, so our published scores depend on this order.
    arrival, students = pd.factorize(log["student"])
    return log.assign(student=np.random.default_rng(0).permutation(len(students))[arrival] + 1)


def read_preprocessed(*files: Path) -> pd.DataFrame:
    rows = pd.concat(pd.read_csv(file, sep="\t") for file in files)
    names = {"user_id": "student", "item_id": "question", "skill_id": "skill"}
    return rows.rename(columns=names)[COLUMNS]


def assist09(clone: Path) -> pd.DataFrame:
    stem = "data/assistments09/preprocessed_data"
    return read_preprocessed(clone / f"{stem}_train.csv", clone / f"{stem}_test.csv")


def assist15(clone: Path) -> pd.DataFrame:
    return first_answers(read_preprocessed(clone / "data/assistments15/preprocessed_data_test.csv"))


def statics(clone: Path) -> pd.DataFrame:
    return first_answers(read_preprocessed(clone / "data/statics/preprocessed_data.csv"))


def assist17(clone: Path) -> pd.DataFrame:
    rows: list[tuple[int, ...]] = []
    for fold in ("test2", "test3", "test5", "valid3", "valid5"):  # a fifth of the students each
        lines = (clone / f"data/assist2017_pid/assist2017_pid_{fold}.csv").read_text().split()
        numbers = [[int(cell) for cell in line.split(",")] for line in lines]
        for start in range(0, len(numbers), 4):
            (_, student), questions, skills, outcomes = numbers[start : start + 4]
            rows += [(student, *answer) for answer in zip(questions, skills, outcomes, strict=True)]
    return first_answers(pd.DataFrame(rows, columns=COLUMNS))


def forget_se(clone: Path) -> pd.DataFrame:
    rows = pd.read_csv(clone / "forget_se.csv")
    log = rows.assign(
        student=rows["user_id"],
        question=rows["qid"],
        skill=rows["sequence_id"].map(FORGET_SE_SKILLS),
        correct=(rows["correct"] == 1).astype(int),
        time=rows["log_id"],
    )
    return with_shuffled_students(log[[*COLUMNS, "time"]]).sort_values("time", kind="stable")


def fractions(clone: Path) -> pd.DataFrame:
    folder = clone / "math2015/FrcSub"
    names = pd.read_csv(folder / "qnames.txt", sep="\t")["Skill Names"].str.rstrip(",.")
    skills = ["~~".join(names[needed]) for needed in np.loadtxt(folder / "q.txt") == 1]
    rows = [
        (student, f"F{item + 1}", skills[item], correct)
        for (student, item), correct in np.ndenumerate(np.loadtxt(folder / "data.txt", dtype=int))
    ]
    return with_shuffled_students(pd.DataFrame(rows, columns=COLUMNS))


def college_judge(clone: Path) -> pd.DataFrame:
    rows = pd.read_csv(clone / "data/raw/submissions.csv").rename(columns={"userId": "student"})
    rows = with_shuffled_students(rows).sort_values("createdAt", kind="stable")
    log = rows.assign(
        question=[f"p{number + 1}" for number in pd.factorize(rows["problemId"])[0]],
        skill="",
        correct=(rows["status"] == "Accepted").astype(int),
        time=rows["createdAt"].str.replace(r"\.\d+Z", "Z", regex=True),
    )
    return log[[*COLUMNS, "time"]]


CONVERTERS: dict[str, list[Callable[[Path], pd.DataFrame]]] = {
    "theophilegervet/learner-performance-prediction": [assist09, assist15, statics],
    "arghosh/AKT": [assist17],
    "alyssa-sha/FORGET-SE": [forget_se],
    "inzhengda/DINA": [fractions],
    "siesgstarena/synapse": [college_judge],
}


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", type=Path, metavar="CLONES")
    parser.add_argument("out", type=Path, metavar="OUT")
    folders = parser.parse_args(arguments)
    folders.out.mkdir(parents=True, exist_ok=True)
    for repository, converters in CONVERTERS.items():
        clone = folders.clones / Path(repository).name
        if not clone.is_dir():
            print(f"Missing: git clone https://github.com/{repository}")
            continue
        for convert in converters:
            log = convert(clone).sort_values("student", kind="stable")
            file = folders.out / f"{convert.__name__}.csv"
            log.to_csv(file, index=False)
            print(f"{file.name}: {log['student'].nunique():,} students, {len(log):,} answers")


if __name__ == "__main__":
    main()
