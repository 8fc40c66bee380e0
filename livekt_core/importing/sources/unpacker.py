"""The script that `workbook` runs: a workbook on stdin, its visible sheets as JSON on stdout.

It writes null for what is no workbook, and fails if the sheets span more cells than its argument.
It imports nothing of LiveKT, so that it starts at once.
"""

import datetime
import io
import json
import sys

from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum


def as_text(cell: object) -> str:
    if isinstance(cell, float):
        return f"{cell:.15g}"  # as many digits as a spreadsheet keeps, and 7 rather than 7.0
    if isinstance(cell, datetime.datetime):
        # Times are stored as fractions of a day, which can fall just short of the second.
        cell += datetime.timedelta(microseconds=500)
        return cell.isoformat(" ", "milliseconds").removesuffix(".000")
    return str(cell)


def unpack(content: bytes, cells_left: int) -> dict[str, list[list[str]]]:
    workbook = CalamineWorkbook.from_filelike(io.BytesIO(content))
    sheets = {}
    for about in workbook.sheets_metadata:
        if about.typ == SheetTypeEnum.WorkSheet and about.visible == SheetVisibleEnum.Visible:
            sheet = workbook.get_sheet_by_name(about.name, load_merged_cells=False)
            last_row, last_column = sheet.end or (0, 0)
            cells_left -= (last_row + 1) * (last_column + 1)
            if cells_left < 0:
                sys.exit(1)
            rows = sheet.to_python(skip_empty_area=False)
            sheets[about.name] = [list(map(as_text, row)) for row in rows]
    return sheets


if __name__ == "__main__":
    try:
        reply = json.dumps(unpack(sys.stdin.buffer.read(), int(sys.argv[1])))
    except Exception as error:  # calamine has many errors, and most mean the same to a teacher
        if "limit" in str(error).lower():
            raise
        reply = "null"
    sys.stdout.write(reply)
