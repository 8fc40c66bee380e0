"""Small files written inline, the fixtures, and the ways in which people save them again."""

import csv
import io
import json
import textwrap
from pathlib import Path

import openpyxl
import pandas as pd
import pytest
import xlwt

from livekt_core import LogError, read_log
from livekt_core.importing import ChoiceNeededError, Choices, read_file
from livekt_core.importing.reading import read_source
from livekt_core.importing.sources import read_sheets

FIXTURES = Path(__file__).with_name("fixtures")
EXPECTED = json.loads((FIXTURES / "expected.json").read_text(encoding="utf-8"))
READABLE = [name for name, expected in EXPECTED.items() if "refuse" not in expected]
REFUSED = [name for name in EXPECTED if name not in READABLE]


def typed(text):
    """An open file holding an indented block of text."""
    return io.BytesIO(textwrap.dedent(text).lstrip("\n").encode())


def read(text, **choices):
    return read_file(typed(text), Choices(**choices))


def scores(text, **choices):
    """Each student's scores, in the order given."""
    answers = read(text, **choices).answers
    return {who: own.round(2).tolist() for who, own in answers.groupby("student")["score"]}


def refusal(text, **choices):
    with pytest.raises(ChoiceNeededError) as caught:
        read(text, **choices)
    return caught.value


def counts(source):
    answers = read_log(source, pass_mark=1).answers
    return {
        "students": answers["student"].nunique(),
        "questions": answers["question"].nunique(),
        "answers": len(answers),
        "correct": answers["correct"].sum(),
    }


def rows_of(name):
    """The rows of a fixture's largest sheet."""
    sheet = max(read_sheets(FIXTURES / name), key=lambda sheet: len(sheet.rows))
    return [list(row) for row in sheet.rows]


def as_csv(rows, encoding="utf-8", **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return io.BytesIO(text.getvalue().encode(encoding))


def as_xlsx(*sheets, **named):
    workbook, file = openpyxl.Workbook(), io.BytesIO()
    workbook.remove(workbook.active)
    for name, rows in [*((f"Sheet{n}", rows) for n, rows in enumerate(sheets)), *named.items()]:
        sheet = workbook.create_sheet(name)
        for row in rows:
            sheet.append(list(map(_as_cell, row)))
    workbook.save(file)
    return file


def as_xls(rows):
    workbook, file = xlwt.Workbook(), io.BytesIO()
    sheet = workbook.add_sheet("Marks")
    for down, row in enumerate(rows):
        for across, text in enumerate(row):
            sheet.write(down, across, _as_cell(text))
    workbook.save(file)
    return file


def as_ods(rows):
    file = io.BytesIO()
    cells = pd.DataFrame([list(map(_as_cell, row)) for row in rows], dtype=object)
    cells.to_excel(file, engine="odf", header=False, index=False)
    return file


def _as_cell(text):
    """Numbers become numbers, as they would in a spreadsheet, but for ids like 007."""
    is_number = isinstance(text, str) and text.replace(".", "", 1).isdecimal()
    return float(text) if is_number and not (text[0] == "0" and text[1:2].isdigit()) else text


def assert_every_cell_is_accounted_for(rows, /, **choices):
    """Each cell that holds something is a heading, has a role, or is listed as left out.

    And each cell of marks that is not listed has become exactly one answer.
    """
    imported, plan, _ = read_source(as_csv(rows), "file.csv", Choices(**choices))
    if isinstance(imported, LogError):
        raise imported
    listed = set(zip(imported.left_out["row"], imported.left_out["column"], strict=True))
    table, answers = plan.table, 0
    deciding = {plan.answering(question)[0].position for question in plan.questions}
    assert all((row, 0) in listed for row in table.above)
    for column in table.columns:
        role, _ = plan.uses.get(column.position, ("unused", None))
        for number, row, text in zip(table.rows, column.rows, column.texts, strict=True):
            across = number if table.is_turned else column.position + 1
            is_listed = not listed.isdisjoint({(row, across), (row, 0), (0, across)})
            assert is_listed or not text or role != "unused"
            answers += column.position in deciding and not is_listed
    assert answers == len(imported.answers)
    filled = sum(bool(str(cell).strip("\0 ")) for row in rows for cell in row)
    above = sum(map(bool, (cell for row in table.above.values() for cell in row)))
    headings = sum(bool(str(cell).strip()) for cell in rows[table.header_row - 1])
    body = sum(column.filled.sum() for column in table.columns)
    assert table.is_turned or filled == above + headings + body
