"""A lesson followed as it is written, and a sample replayed."""

import re

from playwright.sync_api import expect

LESSON = "student,question,correct\n" + "".join(
    f"{name},Q{number},{int(name != 'Zed')}\n"
    for number in (1, 2, 3)
    for name in ("Zed", "Ann", "Bob")
)


def append(file, text):
    with file.open("a") as lesson:
        lesson.write(text)


def test_a_watched_file_is_followed_through_a_half_written_line_and_a_reload(
    serve, visit, tmp_path
):
    file = tmp_path / "lesson.csv"
    file.write_text(LESSON)
    tab = visit(serve("--watch", file), "live")
    queue = tab.main.locator('.st-key-help-queue [class*="st-key-open-"]')
    expect(queue).to_have_text(["Zed"], use_inner_text=True)
    expect(tab.sidebar.get_by_text("Newest data:")).to_contain_text("ago")

    append(file, "Ann,Q4,0\nAnn,Q5,0\nAnn,Q6,0\nBo")
    expect(queue).to_have_text(["Zed", "Ann"], use_inner_text=True)
    expect(tab.main.get_by_text("Waiting for the end of the last line")).to_be_visible()
    tab.reload()
    expect(queue).to_have_text(["Zed", "Ann"], use_inner_text=True)
    expect(tab.main.get_by_text("3 pupils working · 12 answers")).to_be_visible()

    append(file, "b,Q4,1\n")
    expect(tab.main.get_by_text("3 pupils working · 13 answers")).to_be_visible()
    tab.click("Helped")
    expect(queue).to_have_text(["Ann"], use_inner_text=True)
    tab.reload()
    expect(queue).to_have_text(["Ann"], use_inner_text=True)

    tab.choose("Open class", "Sample: Science quiz")
    expect(tab.main.get_by_text("Answer 416 of 416")).to_be_visible()
    tab.click("Play")
    expect(tab.main.get_by_text(re.compile(r"Answer \d\d of 416"))).to_be_visible()
    tab.click("Pause")
    expect(tab.main.get_by_role("button", name="Step")).to_be_enabled()
