import io

import pytest

from livekt_core.cli import main
from livekt_core.errors import LogError
from livekt_core.importing import read_file
from livekt_core.school import limits
from livekt_core.school.logins import School, id_of
from livekt_core.school.teachers import NotAdmittedError, teachers_in

SETTINGS = """
address = "https://livekt.school.invalid"
data = "data"
teachers = ["Ann@school.invalid", "bob@school.invalid"]
[provider]
issuer = "https://id.invalid"
client_id = "livekt"
client_secret = "hush"
"""
MICROSOFT = "https://login.microsoftonline.com/tenant/v2.0"
QUIZ = "Pupil,Q1,Q2\nWren,1,0\nKit,0,0\n"


@pytest.fixture
def settings(tmp_path):
    (path := tmp_path / "livekt.toml").write_text(SETTINGS)
    return path


def claims(name, **others):
    email = f"{name}@school.invalid"
    return {
        "iss": "https://id.invalid",
        "sub": name,
        "email": email,
        "email_verified": True,
    } | others


def sign_in(school, name, **others):
    return school.login(id_of(school.sign_in(claims(name, **others))))


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("https://livekt", "http://livekt", "address: it must start with https://"),
        ('invalid"\ndata', 'invalid/livekt"\ndata', "no path"),
        ('"Ann@school.invalid", "bob@school.invalid"', "", "lists no teachers"),
        ("bob@school", "*@school", "one e-mail address"),
        ('invalid", "bob', "invalid, bob", "one e-mail address"),
        ("[provider]", "[provder]", "provider: Field required"),
        ("id.invalid", "login.microsoftonline.com/common/v2.0", "own tenant"),
        ('data = "data"', "data = data", "cannot be read"),
    ],
)
def test_it_will_not_start_on_unsafe_settings(settings, capsys, old, new, said):
    settings.write_text(SETTINGS.replace(old, new))
    assert main(["serve", str(settings)]) == 1
    assert said in (error := capsys.readouterr().err)
    assert "hush" not in error


@pytest.mark.parametrize(
    "person",
    [
        claims("pupil"),
        claims("ann", email_verified=False),
        claims("ann", iss=MICROSOFT, preferred_username="pupil@school.invalid"),
        claims("ann", iss=MICROSOFT, preferred_username="ann@school.invalid", idp="live.com"),
    ],
)
def test_only_a_listed_address_that_the_provider_vouches_for_gets_in(settings, person):
    with pytest.raises(NotAdmittedError):
        School(settings).sign_in(person)
    assert teachers_in(settings.parent / "data") == []


def test_classes_go_with_the_subject_and_not_the_address(settings):
    school = School(settings)
    ann = sign_in(school, "ann").teacher
    with pytest.raises(NotAdmittedError, match="another account's"):
        sign_in(school, "ann", sub="her successor")
    assert sign_in(school, "married", sub="ann").teacher == ann
    assert (
        sign_in(school, "x", iss=MICROSOFT, preferred_username="BOB@school.invalid").teacher != ann
    )
    settings.write_text(SETTINGS.replace("Ann@", "married@"))
    assert sign_in(school, "married", sub="ann").teacher.folder == ann.folder


def test_a_login_expires_and_does_not_come_back_with_its_teacher(settings):
    now = [0]
    school = School(settings, clock=lambda: now[0])
    ann, bob = sign_in(school, "ann"), sign_in(school, "bob")
    settings.write_text("teachers = [")
    assert school.signed_in() == {ann.teacher, bob.teacher}
    assert school.problem
    settings.write_text(SETTINGS.replace("Ann@", "cy@"))
    assert (school.login(ann.id), school.problem) == (None, "")
    settings.write_text(SETTINGS)
    assert (school.login(ann.id), school.login(bob.id)) == (None, bob)
    now[0] = 10 * 3600
    assert school.login(bob.id) is None


def test_a_teachers_uploads_and_classes_have_limits(settings, monkeypatch):
    usage, size = limits.Usage(), limits.UPLOAD_MEGABYTES * 2**19
    assert [usage.may_upload(size) for _ in range(3)] == [True, True, False]
    monkeypatch.setattr(limits, "ANSWERS_IN_A_CLASS", 6)
    store = sign_in(School(settings), "ann").teacher.store
    saved, _ = store.add_as_class("8B", [read_file(io.StringIO(QUIZ), name="a.csv")])
    with pytest.raises(LogError, match="at most 6"):
        store.add(saved.id, [read_file(io.StringIO(QUIZ.replace("Q", "R")), name="b.csv")])
    assert len(store.load(saved.id).answers) == 4


def test_every_store_is_backed_up_and_a_teacher_can_be_removed(settings, tmp_path, capsys):
    school, command = School(settings), ["teachers", str(settings)]
    ann, bob = (sign_in(school, name).teacher for name in ("ann", "bob"))
    ann.store.add_as_class("8B", [read_file(io.StringIO(QUIZ))])
    assert main([*command, "--backup", str(tmp_path / "backups")]) == 0
    [backup] = tmp_path.glob("backups/*/*")

    assert main([*command, "--remove", "ann@school.invalid"]) == 1
    settings.write_text(SETTINGS.replace("Ann@", "cy@"))
    assert main([*command, "--remove", "Ann@school.invalid"]) == 0
    assert not any(b"Wren" in it.read_bytes() for it in tmp_path.glob("data/**/*") if it.is_file())

    bob.store.create_class("8B")
    assert main([*command, "--hand-over", "bob@school.invalid", str(backup)]) == 0
    assert [one.name for one in bob.store.classes()] == ["8B", "8B (2)"]
    assert bob.store.load(bob.store.classes()[0].id).answers.empty
    capsys.readouterr()
    main(command)
    assert (
        capsys.readouterr().out
        == "bob@school.invalid: 2 classes\ncy@school.invalid: has not signed in\n"
    )
