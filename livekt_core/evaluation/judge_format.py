"""The online judge logs that the paper uses: a folder with two JSON files."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pandas as pd

from livekt_core.errors import LogError
from livekt_core.importing import read_log
from livekt_core.log import SKILL_SEPARATOR, Log

PROBLEMS = "problems.json"
SUBMISSIONS = "user_submissions.json"
ACCEPTED = 1

_SHAPES = {
    PROBLEMS: '[{"id": 0, "tags": [3, 7]}, ...]',
    SUBMISSIONS: '[{"submissions": [{"problem": 0, "verdict": 1}, ...]}, ...]',
}


def judge_folder(paths: Sequence[Path]) -> Path | None:
    """The folder that `paths` stand for, if they are one folder or its judge files."""
    if all(path.is_dir() or path.name in _SHAPES for path in paths):
        folders = {(path if path.is_dir() else path.parent).resolve() for path in paths}
        if len(folders) > 1:
            raise LogError("Name one judge's folder at a time.")
        return folders.pop()
    return None


def read_judge(folder: Path) -> Log:
    """Students are numbered by their place in the file. Their `group` is a fold, not an id."""
    with _listed_in(folder / PROBLEMS) as problems:
        skills = {
            str(problem["id"]): SKILL_SEPARATOR.join(sorted(map(str, _as_list(problem["tags"]))))
            for problem in problems
        }
    with _listed_in(folder / SUBMISSIONS) as users:
        rows = [
            (str(number), str(submission["problem"]), int(int(submission["verdict"]) == ACCEPTED))
            for number, user in enumerate(users)
            for submission in _as_list(user["submissions"])
        ]
    if not rows:
        raise LogError(f"{SUBMISSIONS} holds no submissions.")
    answers = pd.DataFrame(rows, columns=["student", "question", "correct"])
    return read_log(answers.assign(skill=answers["question"].map(skills).fillna("")))


@contextmanager
def _listed_in(path: Path) -> Iterator[list[Any]]:
    """The file's list. Any trouble with its shape, even in the caller, becomes a `LogError`."""
    if not path.is_file():
        raise LogError(
            f"There is no {path.name} in {path.parent}. "
            f"A judge's folder holds {PROBLEMS} and {SUBMISSIONS}."
        )
    try:
        yield _as_list(json.loads(path.read_bytes()))
    except (ValueError, KeyError, TypeError, OverflowError, RecursionError) as error:
        raise LogError(f"{path.name} should be JSON like {_SHAPES[path.name]}.") from error


def _as_list(value: Any) -> list[Any]:
    if not isinstance(value, list):
        raise TypeError(type(value).__name__)
    return value
