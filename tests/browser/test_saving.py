"""From a dropped file to a saved class, with text that tries to be markup."""

from playwright.sync_api import expect

from livekt_core.store import Store
from tests.gradebook.files import random_marks

CLASS = "**8B** <b>x</b> :tada:"
FILE = "_quiz_ [a](b) `c`.csv"
NAMES = ["![x](http://127.0.0.1:9/x.png)", "<i>Bo</i> www.example.org 🦊", "=Cy שרה"]


def drop(tab, name, lines):
    file = {"name": name, "mimeType": "text/csv", "buffer": "\n".join(lines).encode()}
    tab.main.locator("input[type=file]").set_input_files(file)
    expect(tab.main.get_by_text("Preview")).to_be_visible()


def shows_literally(tab, *texts):
    for text in texts:
        expect(tab.main.get_by_text(text).filter(visible=True).first).to_be_visible()
    expect(tab.main.locator("img, i, em, a[href*=example]")).to_have_count(0)


def test_a_class_is_saved_edited_and_still_there_after_a_reload(serve, visit):
    tab = visit(serve(), "add_results")
    drop(tab, FILE, ["Name,Q1,Q2", f"{NAMES[2]},-,-", f"{NAMES[0]},1,0", f"{NAMES[1]},0,1"])
    shows_literally(tab, f"{FILE} · Grid of marks")
    tab.main.get_by_label("Name of the class").fill(CLASS)
    tab.main.get_by_role("button", name="Save and open the class").click()
    expect(tab.page.get_by_text("Saved 4 new answers")).to_be_visible()
    expect(tab.main.get_by_role("heading", name=FILE.removesuffix(".csv"))).to_be_visible()

    tab.open("Add results")
    shows_literally(tab, f"Recently added to {CLASS}", FILE)
    drop(tab, "second.csv", ["Name,Q1,Q2", f"{NAMES[0]},1,1", f"{NAMES[1]},0,0"])
    tab.click("Who is who", role="radio")
    shows_literally(tab, *NAMES[:2])

    tab.open("Manage class")
    shows_literally(tab, CLASS, f"No answers yet: {NAMES[2]}")
    tab.type_in_table(tab.main.get_by_test_id("stDataFrame").first, "Al Brandt", x=60, y=50)
    tab.main.get_by_role("button", name="Save changes").first.click()
    expect(tab.page.get_by_text("Saved changes to 1 pupil")).to_be_visible()

    tab.reload()
    shows_literally(tab, CLASS)
    assert "Al Brandt" in set(Store().load(Store().classes()[0].id).roster["name"])
    tab.main.get_by_role("tab", name="Settings and export").click()
    assert "'=Cy" in tab.download("Export the class")


def week_of(week):
    marks = random_marks(week, students=100, questions=6)
    rows = [",".join([name, *row]) for name, row in marks.items()]
    content = "\n".join(["Name,Q1,Q2,Q3,Q4,Q5,Q6", *rows]).encode()
    return {"name": f"Week {week}.csv", "mimeType": "text/csv", "buffer": content}


def test_a_double_click_saves_once_and_opens_the_last_week(serve, visit):
    tab = visit(serve(), "add_results")
    for pause in (20, 100, 300):
        tab.goto("add_results")
        tab.main.locator("input[type=file]").set_input_files([week_of(10), week_of(9)])
        expect(tab.main.get_by_text("this order: Week 9.csv, Week 10.csv")).to_be_visible()
        tab.do(lambda: tab.main.get_by_label("Name of the class").press_sequentially("8B\n"))
        tab.main.get_by_role("button", name="Save and open the class").evaluate(
            "(button, pause) => { button.click(); setTimeout(() => button.click(), pause) }", pause
        )
        expect(tab.main.get_by_role("heading", name="Week 10")).to_be_visible()
        expect(tab.page.get_by_text("Saved 1,200 new answers").first).to_be_visible()
        [saved] = Store().classes()
        Store().delete_class(saved.id)
