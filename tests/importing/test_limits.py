"""Files past a limit are refused by name, and hostile ones cannot take the process down."""

import io
import zipfile

import openpyxl
import pytest
import xlwt

from livekt_core import LogError, read_log
from livekt_core.importing import apply, limits, reading
from tests.importing.helpers import as_ods, as_xlsx, typed

GRID = [["Name", "Q1", "Q2"], ["Ana", 1, 0]]


def refused(content, cause):
    with pytest.raises(LogError, match=cause):
        read_log(io.BytesIO(content) if isinstance(content, bytes) else content)


def edited(workbook, member, old, new):
    file = io.BytesIO()
    with zipfile.ZipFile(workbook) as source, zipfile.ZipFile(file, "w") as copy:
        assert old in source.read(member)
        for name in source.namelist():
            content = source.read(name)
            copy.writestr(name, content.replace(old, new) if name == member else content)
    return file


def test_a_large_file(tmp_path):
    with (tmp_path / "large.csv").open("wb") as file:
        file.truncate(limits.MAX_FILE_BYTES + 1)
    refused(tmp_path / "large.csv", "more than 100 MB")


def test_many_lines_columns_or_characters():
    refused(b"a,b,1\n" * (limits.MAX_LINES + 1), "2,500,000 lines")
    refused(b"Name" + b",Q" * 100_000 + b"\nAna" + b",1" * 100_000, "5,000 columns")
    refused(b"Name,Q1\nAna," + b"1" * 5_000_000, "characters in one cell")
    refused(b"Name" + b",Q" * 4_000 + b"\nAna,1" * 10_000, "25,000,000 cells")


def test_many_answers(monkeypatch):
    monkeypatch.setattr(apply, "MAX_ANSWERS", 1)
    refused(typed("Name,Q1,Q2\nAna,1,0"), "more than 1 answers")
    refused(typed("student,question,correct\nAna,a,1\nAna,b,1"), "more than 1 answers")


def test_a_workbook_that_unpacks_to_too_much():
    workbook = as_xlsx(GRID)
    with (
        zipfile.ZipFile(workbook, "a", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("xl/padding.xml", "w") as padding,
    ):
        for _ in range(251):
            padding.write(bytes(limits.MEGABYTE))
    refused(workbook, "250 MB once unpacked")


@pytest.mark.parametrize("cell", ["XFD1048576", "ZZ100000", "F1000000"])
def test_one_far_away_cell(cell):
    workbook, file = openpyxl.load_workbook(as_xlsx(GRID)), io.BytesIO()
    workbook.active[cell] = 1
    workbook.save(file)
    refused(file, "stray cell far from the table")


def test_one_far_away_cell_in_the_old_format():
    workbook, file = xlwt.Workbook(), io.BytesIO()
    sheet = workbook.add_sheet("Marks")
    sheet.write(0, 0, "Name")
    sheet.write(65_535, 255, 1)
    workbook.save(file)
    refused(file, "stray cell far from the table")


def test_a_row_repeated_a_billion_times():
    row, repeated = b"<table:table-row", b'<table:table-row table:number-rows-repeated="999999999"'
    refused(edited(as_ods(GRID * 2), "content.xml", row, repeated), "workbook")


def test_damaged_workbooks():
    refused(as_xlsx(GRID).getvalue()[:-200], "cannot be opened")
    refused(edited(as_xlsx(GRID), "xl/workbook.xml", b"<sheets>", b"<<"), "cannot be opened")
    refused(b"\xd0\xcf\x11\xe0" + bytes(600), "cannot be opened")


def test_a_huge_cell_that_is_not_read_does_not_matter():
    upload = "x" * 2 * limits.MAX_CELL_CHARACTERS
    assert len(read_log(typed(f"student,question,correct,file\nAna,a,1,{upload}")).answers) == 1


def test_a_vast_grid_is_refused_from_a_sample_unless_most_of_it_is_empty(monkeypatch):
    monkeypatch.setattr(reading, "MAX_ANSWERS", 1000)
    header, full = "Name" + "".join(f",Q{n}" for n in range(400)), ",1,0" * 200
    rows = [f"P{n}{full}" for n in range(2)] + [f"P{n},1,0" + "," * 398 for n in range(2, 90)]
    assert len(read_log(typed("\n".join([header, *rows]))).answers) == 976
    refused(typed("\n".join([header, *(f"P{n}{full}" for n in range(90))])), "1,000 answers")
