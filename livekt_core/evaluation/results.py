"""What a benchmark measured, saved as JSON so that slow models need not run again."""

import json
import math
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, Self

from livekt_core.errors import LiveKTError

FORMAT = 1


@dataclass(frozen=True)
class Truth:
    """The hidden answers of one setting. Students are numbered, so that no id is saved."""

    length: int | None
    cases: int
    fingerprint: str  # of all that the models saw and were asked
    students: list[int]
    correct: list[int]


@dataclass(frozen=True)
class Run:
    """One model in one setting. Times and epochs are means over the setting's cases."""

    title: str
    hardware: str
    wall_seconds: float
    cpu_seconds: float
    epochs: float | None
    chances: list[float]


@dataclass
class Experiment:
    data: str
    truths: dict[str, Truth] = field(default_factory=dict)  # by setting
    runs: dict[str, dict[str, Run]] = field(default_factory=dict)  # by model, then setting
    not_run: dict[str, str] = field(default_factory=dict)  # the reason, by model

    def save(self, path: Path, summary: Sequence[dict[str, Any]] = ()) -> None:
        """`summary` is for other programs to read: `load` works it out afresh."""
        content = {"format": FORMAT, "summary": summary, **asdict(self)}
        path.write_text(json.dumps(_without_nan(content), allow_nan=False), encoding="utf-8")

    @classmethod
    def load(cls, path: Path) -> Self:
        try:
            saved = json.loads(path.read_bytes())
            if saved["format"] != FORMAT:
                raise ValueError(saved["format"])
            results = cls(
                saved["data"],
                {label: Truth(**truth) for label, truth in saved["truths"].items()},
                {
                    model: {label: Run(**run) for label, run in runs.items()}
                    for model, runs in saved["runs"].items()
                },
                dict(saved["not_run"]),
            )
            for runs in results.runs.values():
                for label, run in runs.items():
                    if len(run.chances) != len(results.truths[label].correct):
                        raise ValueError(label)
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise LiveKTError(
                f"{path.name} does not hold results from 'livekt benchmark --json'."
            ) from error
        return results

    def add(self, later: "Experiment") -> None:
        """Take in more results on the same cases. A model's later run replaces its earlier one."""
        for label, truth in later.truths.items():
            if self.truths.setdefault(label, truth) != truth:
                raise LiveKTError(
                    f"The results for {label} come from different data, folds or seeds, "
                    "so they cannot share a table."
                )
        if len({truth.length is None for truth in self.truths.values()}) > 1:
            raise LiveKTError("The results come from different protocols, so cannot share a table.")
        self.truths = dict(sorted(self.truths.items(), key=lambda item: item[1].length or 0))
        for model, runs in later.runs.items():
            self.runs.setdefault(model, {}).update(runs)
        reasons = self.not_run | later.not_run
        self.not_run = {model: why for model, why in reasons.items() if model not in self.runs}


def _without_nan(value: Any) -> Any:
    """JSON has no NaN."""
    if isinstance(value, dict):
        return {key: _without_nan(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_without_nan(item) for item in value]
    return None if isinstance(value, float) and math.isnan(value) else value
