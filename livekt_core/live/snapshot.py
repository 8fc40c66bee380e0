"""A lesson's results as they last stood, whatever their source."""

from dataclasses import dataclass

import pandas as pd

from livekt_core.log import Log


@dataclass(frozen=True, eq=False)
class Snapshot:
    """The latest readable state. `revision` rises whenever `log` is replaced.

    - `heard`: when each answer came, by this computer's clock; NaT for earlier work
    - `good_at`: when the source last gave sound data, in Unix seconds
    - `problems`: why there may be newer data than this
    """

    log: Log | None = None
    heard: pd.Series | None = None
    revision: int = 0
    good_at: float | None = None
    problems: tuple[str, ...] = ()
