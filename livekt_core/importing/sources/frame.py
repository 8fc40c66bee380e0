"""A DataFrame as a table."""

import re

import numpy as np
import pandas as pd

from livekt_core.importing import limits
from livekt_core.importing.table import Column, Table

_NO_HEADER = re.compile(r"Unnamed: \d+")


def frame_table(frame: pd.DataFrame, name: str) -> Table:
    """Rows are numbered as in a file, where the header is row 1."""
    limits.check(frame.shape[1], limits.MAX_COLUMNS, "columns")
    headed = [(header, series.array) for header, series in frame.items()]
    index = frame.index
    # An index counts if it has a name of its own, or may hold the names beside a grid of marks.
    for level, header in enumerate(index.names):
        may_name = index.dtype == "str" and not any(frame.dtypes == "str")
        if may_name if header is None else header not in frame.columns:
            headed.insert(0, (header or "", index.get_level_values(level).array))
    rows = np.arange(2, len(frame) + 2)
    columns = [
        Column(position, _NO_HEADER.sub("", str(header)), cells, rows)
        for position, (header, cells) in enumerate(headed)
    ]
    return Table(name, columns, rows)
