from playwright.sync_api import expect

from livekt_core.store import Store
from tests.gradebook.files import read
from tests.store.helpers import everything, run_sql


def two_classes():
    marks = "Pupil,Q1,Q2\nSam May,0,0\n{},1,1\n"
    files = {
        "8B": read(marks.format("Ava Cole"), "May test.csv"),
        "9C": read(marks.format("Xi Wu")),
    }
    return [Store().add_as_class(name, [file])[0].id for name, file in files.items()]


def test_erasing_touches_only_what_was_ticked_and_reaches_every_tab(serve, visit):
    own, other = two_classes()
    server = serve()
    tab, second = visit(server, f"pupil?class={own}"), visit(server, f"?class={own}")
    assert "Sam May" in second.download("Download table")
    expect(tab.main.get_by_role("heading", name="Sam May")).to_be_visible()
    tab.click("Erase this pupil")
    for offer in ("Also erase Sam May from 9C", "Change the title “May test”"):
        expect(tab.page.get_by_role("checkbox", name=offer)).not_to_be_checked()
    tab.click("Erase for good")

    expect(second.main.get_by_text("1 pupil · 2 answers")).to_be_visible()
    expect(second.page.get_by_text("Sam May")).to_have_count(0)
    assert "Sam May" not in second.download("Download table")
    assert Store().quizzes(own) == ["May test"]
    assert "Sam May" in Store().load(other).roster.index


def test_a_backup_from_the_page_mends_a_damaged_class(serve, visit):
    own, _ = two_classes()
    expected, tab = everything(Store()), visit(serve(), "backup")
    with tab.page.expect_download() as started:
        tab.page.get_by_role("button", name="Download a backup").click()
    backup = started.value.path()

    run_sql(Store().path, f"UPDATE attempts SET score = 0.5 WHERE class_id = {own}")
    tab.reload()
    expect(tab.main.get_by_text("Damaged: 8B.")).to_be_visible()
    tab.main.locator("input[type=file]").set_input_files(backup)
    tab.click("Restore its classes")
    expect(tab.main.get_by_text("Restored: 8B")).to_be_visible()
    assert everything(Store()) == expected
