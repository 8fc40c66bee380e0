"""One teacher's week, from the first export to erasing a pupil who has left."""

import csv
import io
import json
import re
from urllib.parse import unquote_plus

import pandas as pd
from playwright.sync_api import expect

from livekt_core import predict
from livekt_core.paths import APP_ROOT
from livekt_core.store import Store

QUIZ = pd.read_csv(APP_ROOT / "sample_data" / "quiz.csv")
MARKS = QUIZ.pivot(index="student", columns="question", values="correct").rename_axis("Name")


def add(tab, name, table, button):
    tab.open("Add results")
    file = {"name": name, "mimeType": "text/csv", "buffer": table.to_csv().encode()}
    tab.main.locator("input[type=file]").set_input_files(file)
    tab.main.get_by_role("button", name=button).click()
    expect(tab.main.get_by_role("heading", name=name.removesuffix(".csv"))).to_be_visible()


def tag(tab, skills):
    tab.open("Manage class")
    tab.main.get_by_role("tab", name="Topics").click()
    sheet = skills.rename("Skill").rename_axis("Question").to_csv().encode()
    upload = tab.main.get_by_role("tabpanel").locator("input[type=file]")
    upload.set_input_files({"name": "skills.csv", "mimeType": "text/csv", "buffer": sheet})
    tab.click(f"Tag {len(skills)} questions")
    expect(tab.main.get_by_text(f"{len(skills)} of {len(skills)} questions")).to_be_visible()


def test_a_teachers_week(serve, visit):
    server = serve()
    tab = visit(server)

    # Monday and Wednesday: a quiz each, then their skills.
    add(
        tab,
        "Monday.csv",
        MARKS[[f"Q{number}" for number in range(1, 9)]],
        "Save and open the class",
    )
    add(tab, "Wednesday.csv", MARKS[[f"Q{number}" for number in range(9, 17)]], re.compile("^Save"))
    expect(tab.main.get_by_text("26 pupils · 8 questions")).to_be_visible()
    grid = tab.main.get_by_test_id("stDataFrame")
    tab.click_in_table(grid, tab.main.get_by_role("heading", name="Neighbours"), x=400, y=50)
    expect(tab.main.get_by_role("combobox", name="Pupil")).to_have_value(MARKS.index[0])
    expect(tab.main.get_by_role("combobox", name="Question")).to_have_value(
        re.compile("^Wednesday")
    )
    tab.choose("Question", "Their latest miss")
    class_id = Store().classes()[0].id
    questions = Store().load(class_id).answers["question"].drop_duplicates()
    skills = QUIZ.groupby("question")["skill"].first()
    tag(tab, pd.Series(skills[questions.str.extract(r"(Q\d+)$")[0]].to_numpy(), questions))
    tab.open("Topics")
    expect(tab.main.get_by_text("Possible helper").first).to_be_visible()

    # The risk view gives the same chances as the API.
    tab.open("Class")
    table = {
        row["Pupil"]: row for row in csv.DictReader(io.StringIO(tab.download("Download table")))
    }
    log = Store().load(class_id)
    for student, chance in predict(log)[["student", "p_correct"]].to_numpy():
        assert abs(float(table[log.roster.at[student, "name"]]["Chance on next"]) - chance) < 0.011

    # A click in the sorted table opens that pupil, and so does one on the list.
    grid = tab.main.get_by_test_id("stDataFrame")
    grid.scroll_into_view_if_needed()
    expect(grid.locator("canvas td").first).to_be_attached()
    grid.hover(position={"x": 50, "y": 17})
    grid.click(position={"x": 60, "y": 17}, delay=100)  # the heading, which sorts by name
    expect(grid.locator("canvas td").first).to_have_text(min(table))
    tab.click_in_table(grid, tab.main.get_by_role("heading", name=sorted(table)[2]), x=60, y=115)
    tab.open("Class")
    first = tab.main.locator(".st-key-see-first button").first
    name = first.inner_text()
    first.click()
    expect(tab.main.get_by_role("heading", name=name)).to_be_visible()
    expect(tab.main.locator(".scatterlayer .point")).to_have_count(16)

    tab.click("See the neighbours", role="link")
    tab.choose("Question", questions.iloc[-1])
    expect(tab.main.get_by_role("combobox", name="Pupil")).to_have_value(name)
    expect(tab.main.locator(".lead")).to_contain_text(f"classmates most like {name}")
    expect(tab.main.get_by_text("Without seeing it, the model gave")).to_contain_text("%")
    nearest = tab.main.locator("tr.neighbour").first
    expect(nearest).to_contain_text(re.compile(r"\d+%.*(instead of|still) \d+%", re.S))
    leaver = nearest.locator("th").inner_text()
    expect(tab.main.locator(".lined-up tbody th")).to_contain_text([name, leaver])

    # On the projector, names stay hidden through Back and a reload.
    tab.hide_names()
    tab.do(tab.page.go_back)
    tab.reload()
    tab.open("Pupil")
    expect(tab.main.get_by_role("heading", name=re.compile(r"Pupil \d{3}"))).to_be_visible()
    shared = tab.page.content() + tab.download("Report for parents") + tab.download("Their answers")
    tab.open("This quiz")
    shared += tab.download("Sheet")
    tab.open("Class")
    shared += tab.download("Download table")
    assert not [name for name in MARKS.index if name in shared]
    tab.hide_names()

    # Friday: a report, a data request, and a pupil leaves.
    tab.open("Pupil")
    tab.choose("Pupil", leaver)
    report = tab.download("Report for parents")
    assert [name for name in MARKS.index if name in report] == [leaver]
    assert not re.search("likely to miss|stuck|rank|classmate", report, re.IGNORECASE)
    assert leaver in json.dumps(json.loads(tab.download("All that is held")))
    tab.click("Erase this pupil")
    tab.click("Erase for good")
    expect(tab.page.get_by_text("The pupil has been erased")).to_be_visible()

    tab.open("Neighbours")
    tab.choose("Question", questions.iloc[-1])
    expect(nearest).to_be_visible()
    assert leaver not in tab.page.content()
    for file in server.home.rglob("*.*"):
        assert leaver.lower().encode() not in file.read_bytes().lower()
    traces = server.log.read_text() + unquote_plus(" ".join(tab.requests))
    assert not [name for name in MARKS.index if name in traces]
