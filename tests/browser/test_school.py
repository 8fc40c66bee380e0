"""Teachers and a pupil at one server, through a real provider and a real proxy."""

import pytest
from playwright.sync_api import expect

from tests.browser import school as setting
from tests.browser.harness import Dashboard

pytestmark = pytest.mark.skipif(bool(setting.MISSING), reason=setting.MISSING)

SOCKET = """() => new Promise(done => {
  const socket = new WebSocket(`wss://${location.host}/_stcore/stream`, ["streamlit"]);
  socket.onopen = () => { socket.close(); done("open"); };
  socket.onerror = () => done("refused");
})"""


@pytest.fixture(scope="module")
def school(tmp_path_factory):
    with setting.School(tmp_path_factory.mktemp("school"), ["ann", "bob", "cy"]) as running:
        yield running


@pytest.fixture
def sign_in(school, browser):
    tabs = []
    yield lambda name: tabs.append(school.sign_in(browser, name)) or tabs[-1]
    for tab in tabs:
        tab.page.context.close()


def save_class(tab, pupil):
    tab.goto("add_results")
    content = f"Pupil,Q1,Q2\n{pupil},1,0\nSam Other,0,0\n".encode()
    upload = {"name": "quiz.csv", "mimeType": "text/csv", "buffer": content}
    tab.do(lambda: tab.page.locator("input[type=file]").set_input_files(upload))
    tab.click("Save and open the class")


def status(tab, address, method="GET"):
    return tab.page.context.request.fetch(address, method=method, max_redirects=0).status


def test_two_teachers_reach_nothing_of_each_others(school, sign_in):
    ann, bob, refused = sign_in("ann"), sign_in("bob"), []
    ann.page.on("response", lambda reply: reply.status == 403 and refused.append(reply.url))
    save_class(ann, "Wren Annspupil")
    save_class(bob, "Kit Bobspupil")
    ann.open("Pupil")
    ann.choose("Pupil", "Wren Annspupil")
    with ann.page.expect_download() as started:
        ann.page.get_by_role("button", name="All that is held on them").click()
    download = started.value
    assert "Annspupil" in download.path().read_text()
    assert refused == []

    upload = next(one for one in ann.requests if "/upload_file/" in one)
    assert [status(tab, download.url) for tab in (bob, ann)] == [403, 200]
    assert status(bob, upload, "DELETE") == status(bob, f"{school.url}/_stcore/metrics") == 403
    assert "That is not yours" in bob.page.context.request.put(upload).text()
    bob.goto(ann.page.url.removeprefix(f"{school.url}/"))
    bob.page.context.set_extra_http_headers({"X-LiveKT-Login": "anything"})
    for page in ("quiz?class=1", "quiz?class=2&context=1", "backup", "manage_class"):
        bob.goto(page)
        assert "Annspupil" not in bob.page.content()
    bob.goto("quiz?class=1")
    expect(bob.main).to_contain_text("Kit Bobspupil")

    ann.hide_names()
    bob.reload()
    expect(bob.main).to_contain_text("Kit Bobspupil")
    bob.goto("model")
    bob.choose("Choose a model", "TabICL")
    expect(bob.main).to_contain_text("Your IT lead can add it")
    expect(bob.main.get_by_role("textbox")).to_have_count(0)
    assert all(one["secure"] for one in ann.page.context.cookies(school.url))
    assert "spupil" not in school.log.read_text()


def test_a_pupil_who_signs_in_is_refused(school, sign_in):
    tab = sign_in("pupil")
    expect(tab.page.get_by_text("not on the school's list of teachers")).to_be_visible()
    assert (status(tab, school.url), tab.page.evaluate(SOCKET)) == (403, "refused")
    assert "pupil" not in school.log.read_text()


def test_signing_out_ends_every_tab_and_the_old_cookie(school, sign_in, browser):
    tab = sign_in("ann")
    tab.goto("quiz?class=quiz")
    other, cookies = tab.page.context.new_page(), tab.page.context.cookies(school.url)
    other.goto(f"{school.url}/quiz?class=quiz")
    expect(other.get_by_role("heading", name="Go over")).to_be_visible()
    assert tab.page.evaluate(SOCKET) == "open"
    tab.page.get_by_role("button", name="Sign out").click()
    for page in (tab.page, other):
        expect(page.get_by_text("You are signed out")).to_be_visible()

    later = Dashboard(browser, school.url, ignore_https_errors=True)
    later.page.context.add_cookies(cookies)
    assert later.page.goto(school.url).status == 403
    assert later.page.evaluate(SOCKET) == "refused"
    later.page.context.close()


def test_a_second_sign_in_ends_the_first_and_comes_back_to_its_page(school, sign_in):
    tab = sign_in("ann")
    tab.goto("quiz?class=quiz")
    other = tab.page.context.new_page()
    other.goto(f"{school.url}/sign-in?to=%2Fpupil%3Fclass%3Dquiz")
    school.authorise(other, "bob")
    assert other.url.startswith(f"{school.url}/pupil?class=quiz")
    expect(tab.sidebar).to_contain_text("bob@school.invalid")


def test_a_tab_that_reconnects_after_its_login_has_ended_is_cleared(school, sign_in):
    tab = sign_in("ann")
    tab.goto("quiz?class=quiz")
    school.restart()
    expect(tab.page.get_by_role("link", name="Sign in")).to_be_visible()


def test_being_taken_off_the_list_ends_an_open_tab(school, sign_in):
    tab = sign_in("cy")
    tab.goto("quiz?class=quiz")
    school.set_list(["ann", "bob"])
    expect(tab.page.get_by_text("You are signed out")).to_be_visible()
    assert [status(tab, f"{school.url}/{path}") for path in ("", "health")] == [403, 200]
