"""Times that came with a zone are kept in UTC, and shown on this computer's clock."""

from functools import cache
from typing import Any

import numpy as np
import pandas as pd

TIME = "M8[us]"
START = pd.Timestamp(0)  # of a log that counts seconds since a course began
LEAST_UNIX_SECONDS = 3e8  # fewer count from such a start


def on_local_clock(utc: np.ndarray) -> np.ndarray:
    times = pd.DatetimeIndex(utc).tz_localize("UTC").tz_convert(local_zone())
    return times.tz_localize(None).to_numpy().astype(TIME)


def written(times: pd.Series) -> pd.Series:
    """`times` as text. Those that only count from a start, and have no date, are "47 days ..."."""
    since = times - START
    is_elapsed = since.between(pd.Timedelta(0), pd.Timedelta(seconds=LEAST_UNIX_SECONDS), "left")
    return times.astype("str").mask(is_elapsed, since[is_elapsed].map(str))


@cache
def local_zone() -> Any:
    from tzlocal import get_localzone

    return get_localzone()
