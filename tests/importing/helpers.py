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

from livekt_core import read_log
from livekt_core.importing import ChoiceNeededError, Choices, read_file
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
    answers = read_log(source).answers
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
