"""A lesson followed from a stand-in Moodle on loopback, through each way in which it can fail."""

import time

from playwright.sync_api import expect

from livekt_core.store import Store
from tests.connections.helpers import marks
from tests.connections.stand_in import PASSWORD, USER_NAME, Question, sums

WORDING = '<p>Is &lt;u&gt;2&lt;/u&gt; odd?<img src="/moodle/x.png" alt="a sum"><script>1</script>'


def sign_in(tab):
    tab.page.get_by_label("User name").first.fill(USER_NAME)
    tab.page.get_by_role("textbox", name="Password").first.fill(PASSWORD)
    tab.click("Connect", exact=True)


def test_a_lesson_is_followed_through_every_failure_and_then_saved(serve, visit, moodle):
    last_week = moodle.add_quiz("Last week", sums(), "deferredfeedback")
    moodle.answer(last_week, "Ben O'Hara", "00000", time.time() - 7 * 86400, finish=True)
    today = moodle.add_quiz("Today", [Question(WORDING, "No", ("Yes", "No")), *sums(12)[5:]])
    tab = visit(server := serve(), "moodle")
    tab.page.get_by_label("Moodle's address").fill(f"{moodle.url}/course/view.php?id=2")
    sign_in(tab)
    tab.page.get_by_role("button", name="Import").dblclick()
    tab.click("Follow a quiz")
    tab.click("Follow it")

    queue = tab.main.locator('.st-key-help-queue [class*="st-key-open-"]')
    moodle.answer(today, "Ada Quill", "000")
    moodle.answer(today, "Dev Rao", "011")
    expect(queue).to_have_text(["Ada Quill"], use_inner_text=True)
    for text in ("Is <u>2</u> odd? [a sum]", "2 of 2 got it wrong.", "2 said “Yes”."):
        expect(tab.main.get_by_text(text, exact=True).first).to_be_visible()

    causes = {"error": "Moodle says", "slow": "too long", "gone": "cannot be reached"}
    for failure, cause in causes.items():
        moodle.failure = failure
        expect(tab.main.get_by_text(cause)).to_be_visible()
        expect(tab.sidebar.get_by_text("Heard from Moodle:")).to_contain_text("ago")
        expect(queue).to_have_text(["Ada Quill"], use_inner_text=True)
    tab.click("Save the lesson")
    expect(tab.page.get_by_text("Nothing was saved")).to_be_visible()
    [saved] = Store().classes()
    assert list(marks(saved.id)) == ["Ben O'Hara"]

    old_token, moodle.token, moodle.failure = moodle.token, "b" * 32, ""
    expect(tab.main.get_by_text("may have expired")).to_be_visible()
    moodle.answer(today, "Eli Stone", "000")
    tab.page.get_by_role("button", name="Connect to Moodle again").click()
    sign_in(tab)
    expect(queue).to_have_text(["Ada Quill", "Eli Stone"], use_inner_text=True)

    tab.reload()
    tab.page.get_by_role("button", name="Helped").first.dblclick(delay=100)
    expect(queue).to_have_text(["Eli Stone"], use_inner_text=True)
    tab.page.get_by_role("button", name="Save the lesson").click()
    expect(tab.main.get_by_role("heading", name="Today", exact=True)).to_be_visible()
    expected = {"Ada Quill": "000", "Ben O'Hara": "00000", "Dev Rao": "011", "Eli Stone": "000"}
    assert marks(saved.id) == expected

    kept = b"".join(path.read_bytes() for path in (server.log, *server.home.iterdir()))
    for secret in (PASSWORD, old_token, moodle.token):
        assert secret.encode() not in kept
        assert not any(secret in address for address in tab.requests)
