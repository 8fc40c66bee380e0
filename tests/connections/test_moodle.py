import logging

import keyring
import pytest

from livekt_core.connections import course
from livekt_core.connections import moodle as client
from livekt_core.connections.moodle import DEAD_TOKEN, Moodle, site_of
from livekt_core.connections.tokens import Connections
from livekt_core.errors import MoodleError
from tests.connections.stand_in import COURSE, PASSWORD, USER_NAME


@pytest.mark.parametrize(
    ("typed", "site"),
    [
        ("Moodle.Example.org", "https://moodle.example.org"),
        (" https://example.org/vle/course/view.php?id=4#top ", "https://example.org/vle"),
        ("https://example.org/my/", "https://example.org"),
        ("https://example.org/mod/quiz/report.php?id=1", "https://example.org"),
        ("https://example.org/m/grade/report/grader/index.php?id=2", "https://example.org/m"),
        ("http://localhost:8080/login/index.php", "http://localhost:8080"),
    ],
)
def test_any_page_of_a_site_gives_its_address(typed, site):
    assert site_of(typed) == site == site_of(site)


@pytest.mark.parametrize(
    "typed",
    [
        "",
        "http://example.org",
        "http://localhost.example.org",
        "ftp://a.org",
        "a b",
        "https://a:b@c.org",
    ],
)
def test_an_address_that_is_unsafe_or_none_is_refused(typed):
    with pytest.raises(MoodleError, match="https://"):
        site_of(typed)


def test_signing_in_gives_a_token_and_logs_no_secret(moodle, caplog):
    caplog.set_level(logging.DEBUG)
    assert course.courses(Moodle.sign_in(moodle.url, USER_NAME, PASSWORD)) == {COURSE: "8 A & B"}
    assert moodle.token not in caplog.text
    assert "horse" not in caplog.text
    with pytest.raises(MoodleError, match="did not accept that user name"):
        Moodle.sign_in(moodle.url, USER_NAME, "wrong")


@pytest.mark.parametrize(
    ("failure", "cause"),
    [
        ("slow", "too long"),
        ("gone", "cannot be reached"),
        ("page", "did not answer as Moodle does"),
        ("redirect", "follows no redirect"),
    ],
)
def test_each_failure_is_named_after_one_request(moodle, monkeypatch, failure, cause):
    monkeypatch.setattr(client, "TIMEOUT_SECONDS", 0.5 if failure == "slow" else 30)
    moodle.failure = failure
    with pytest.raises(MoodleError, match=cause):
        course.courses(Moodle(moodle.url, moodle.token))
    assert moodle.requests <= 1


def test_a_reply_of_another_shape_is_an_error_and_no_crash(moodle):
    connected = Moodle(moodle.url, moodle.token)
    moodle.users[99] = None
    with pytest.raises(MoodleError, match="not as expected"):
        course.students(connected, COURSE)


def test_a_token_reaches_the_keyring_only_if_asked_and_a_bad_one_replaces_nothing(
    moodle, monkeypatch
):
    kept = {}
    monkeypatch.setattr(keyring, "set_password", lambda _, site, token: kept.update({site: token}))
    monkeypatch.setattr(keyring, "get_password", lambda _, site: kept.get(site))
    monkeypatch.setattr(keyring, "delete_password", lambda _, site: kept.pop(site, None))
    connections = Connections()
    connected = connections.connect(moodle.url, moodle.token)
    assert Connections().get(moodle.url) is None
    connections.remember(connected)
    with pytest.raises(MoodleError) as refusal:
        connections.connect(moodle.url, "mistyped")
    assert refusal.value.code == DEAD_TOKEN
    assert Connections().get(moodle.url).token == moodle.token
    connections.forget(moodle.url)
    assert kept == {}


def test_a_server_asks_nothing_of_a_site_that_is_not_listed(moodle):
    with pytest.raises(MoodleError, match="may not connect"):
        Connections(only={f"{moodle.url}2"}).connect(moodle.url, moodle.token)
    assert moodle.requests == 0
