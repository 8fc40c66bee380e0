"""Names, questions, skills and sections that try to be markup, on every page and download."""

import csv
import io

import pandas as pd
from playwright.sync_api import expect

from livekt_core.importing import read_file
from livekt_core.store import Store
from tests.importing.helpers import as_csv

CLASS = "# <u>8B</u> $x$ :tada:"
WEAKEST = "**Al** :smile: a -> b -- c a@example.org"
NAMES = [
    WEAKEST,
    "![x](/x.png)",
    "<i>Bo</i> &amp;",
    "=1+1",
    "שרה 🦊",
    "0.70",
    "www.example.org",
    '"O\'Neil"',
    ":red[Cy]",
    "+44",
    "@me",
    "-1",
]
SKILL = "=<a href='/x'>S</a>"
SECTION = "<s>_A_</s>"
QUESTIONS = [f"<img src=x> http://example.org/{number} `c`" for number in range(12)]
RESPONSE = "=<u>no</u>"
MARKUP = "img, i, u, s, em, del, .katex, a[href*=example], a[href='/x'], svg a"


def test_users_text_is_shown_literally_and_is_inert_in_downloads(serve, visit):
    rows = [
        (name, question, SKILL, int((2 * rank > number) != (number == 5)), SECTION)
        for number, question in enumerate(QUESTIONS)
        for rank, name in enumerate(NAMES)
    ]
    table = pd.DataFrame(rows, columns=["student", "question", "skill", "correct", "section"])
    table["response"] = table["correct"].map({0: RESPONSE, 1: "yes"})
    Store().add_as_class(CLASS, [read_file(table)])
    tab = visit(serve())

    def shows(*texts):
        for text in texts:
            expect(tab.main.get_by_text(text).filter(visible=True).first).to_be_visible()
        expect(tab.main.locator(MARKUP)).to_have_count(0)

    shows(CLASS, *NAMES[:2], QUESTIONS[5])
    downloads = [tab.download("Download table")]
    tab.open("This quiz")
    shows(QUESTIONS[-1], RESPONSE, *NAMES[:3])
    printed = [tab.download("Sheet")]
    tab.open("Next lesson")
    shows(QUESTIONS[-1])
    tab.click("Feedback slips", role="tab")
    printed.append(tab.download("Download 12 slips"))
    tab.click("Forecast a quiz", role="tab")
    shows(*NAMES[1:])
    tab.open("Pupil")
    tab.choose("Pupil", "=1+1")
    shows("=1+1", SECTION, SKILL)
    tab.main.locator(".scatterlayer .point").first.hover(force=True)
    expect(tab.main.locator(".hovertext")).to_contain_text(QUESTIONS[0])
    downloads.append(tab.download("Their answers"))
    report = tab.download("Report for parents")
    tab.open("Neighbours")
    shows("=1+1", f"chose “{RESPONSE}”", QUESTIONS[-1])
    tab.click("Whole class", role="tab")
    shows(*NAMES[1:])
    tab.open("Topics")
    shows(SKILL, SECTION, f"Check the answer key of {QUESTIONS[5]}")
    downloads.append(tab.download("Download all groups"))
    tab.click("Pupil by topic", role="tab")
    shows(SKILL, *NAMES[1:])
    tab.open("Live")
    shows(*NAMES)
    tab.open("Can I trust it?")
    shows(SECTION)

    for download in downloads:
        cells = [cell for row in csv.reader(io.StringIO(download)) for cell in row]
        assert "'=1+1" in cells
        assert not [cell for cell in cells if cell.startswith(tuple("=+-@"))]
    for page in printed:
        tab.page.set_content(page)
        expect(tab.page.get_by_text(QUESTIONS[-1]).first).to_be_visible()
        expect(tab.page.locator(MARKUP)).to_have_count(0)
    tab.page.set_content(report)
    expect(tab.page.get_by_text(CLASS)).to_be_visible()
    expect(tab.page.get_by_role("rowheader", name=SKILL)).to_be_visible()
    expect(tab.page.locator(MARKUP)).to_have_count(0)


def test_a_files_text_stays_text_in_the_editor(serve, visit):
    header = ["Name", "Q1", "Q2", QUESTIONS[0]]
    rows = [[CLASS], header, [NAMES[1], 1, 0, 1], [NAMES[2], RESPONSE, 1, 0]]
    tab = visit(serve())
    tab.open("Add results")
    upload = {"name": "a.csv", "mimeType": "text/csv", "buffer": as_csv(rows).getvalue()}
    tab.do(lambda: tab.page.locator("input[type=file]").set_input_files(upload))
    for answer in ("Read it", f'Take "{RESPONSE}" for no answer'):
        for text in (CLASS, *NAMES[1:3], RESPONSE, QUESTIONS[0]):
            expect(tab.main.get_by_text(text).filter(visible=True).first).to_be_visible()
        expect(tab.main.locator(MARKUP)).to_have_count(0)
        tab.click(answer)
    expect(tab.main).to_contain_text("2 pupils · 3 questions · 5 answers")
