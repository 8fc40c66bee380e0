"""The one way for a cell to be left out of the answers, which is with a reason."""

import numpy as np
import pandas as pd

from livekt_core.importing.cells import quoted
from livekt_core.importing.labels import Labels
from livekt_core.importing.plan import Plan
from livekt_core.importing.roles import OF_A_QUESTION, ROW_TITLES, Role, Row
from livekt_core.importing.table import Column

WHOLE = 0  # for a row or column number: all of them

_NOTHING = pd.DataFrame(
    {"row": pd.array([], "int64"), "column": pd.array([], "int64"), "reason": pd.array([], "str")}
)


class Ledger:
    """`kept` has a cell for each pupil's row and question. All else is listed at once."""

    def __init__(self, plan: Plan) -> None:
        self._plan, self._questions = plan, plan.questions
        self.kept = np.ones((len(plan.body), len(self._questions)), dtype=bool)
        self._entries: list[tuple[np.ndarray, np.ndarray, str]] = []
        table, asked = plan.table, set(self._questions)
        if table.is_turned and table.above:
            self._list(np.array(list(table.above)), WHOLE, ROW_TITLES[Row.NOTE])
        for kind in set(plan.rows.values()):
            numbers = np.array([number for number, one in plan.rows.items() if one is kind])
            self._list_rows(numbers, f"{ROW_TITLES[kind]}, not a pupil")
        for column in plan.body.columns:
            role, question = plan.uses.get(column.position, (Role.UNUSED, None))
            is_read = question in asked if role in OF_A_QUESTION else role is not Role.UNUSED
            if not is_read and column.sample:
                self._list_column(column, f"The column {quoted([plan.label(column)])} is not read")

    def drop_rows(self, rows: np.ndarray, reason: str) -> None:
        if rows.any():
            self._list_rows(self._plan.body.rows[rows & self.kept.any(axis=1)], reason)
            self.kept[rows] = False

    def drop_question(self, number: int, reason: str) -> None:
        for column in self._plan.answering(self._questions[number]):
            self._list_column(column, reason)
        self.kept[:, number] = False

    def drop_cells(self, number: int, rows: np.ndarray, reason: str) -> None:
        if (rows := rows & self.kept[:, number]).any():
            column, body = self._plan.answering(self._questions[number])[0], self._plan.body
            across = body.rows[rows] if body.is_turned else column.position + 1
            self._list(column.rows[rows], across, reason)
            self.kept[rows, number] = False

    def table(self) -> pd.DataFrame:
        """The `row` and `column` in the file, counted from 1 or else `WHOLE`, and the `reason`."""
        if not self._entries:
            return _NOTHING.copy(deep=False)
        down, across, reasons = zip(*self._entries, strict=True)
        rows, columns = np.concatenate(down), np.concatenate(across)
        reason = Labels(np.repeat(np.arange(len(down)), list(map(len, down))), reasons)
        order = np.lexsort((columns, rows))
        listed = {"row": rows[order], "column": columns[order], "reason": reason.take(order)}
        return pd.DataFrame(listed, copy=False)

    def _list_rows(self, numbers: np.ndarray, reason: str) -> None:
        if self._plan.table.is_turned:
            self._list(WHOLE, numbers, reason)
        else:
            self._list(numbers, WHOLE, reason)

    def _list_column(self, column: Column, reason: str) -> None:
        if self._plan.table.is_turned:
            self._list(column.rows[0], WHOLE, reason)
        else:
            self._list(WHOLE, column.position + 1, reason)

    def _list(self, rows: np.ndarray | int, columns: np.ndarray | int, reason: str) -> None:
        down, across = np.broadcast_arrays(np.atleast_1d(rows), columns)
        self._entries.append((down, across, reason))
