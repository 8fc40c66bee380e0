import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from livekt_core.cli import main
from livekt_core.errors import ChoiceNeededError, MoodleError
from livekt_core.gradebook.placing import Corrections
from livekt_core.importing import export_csv, read_file
from livekt_core.store import Store, backups
from tests.connections.helpers import MONDAY, marks, sync
from tests.connections.stand_in import FIRST_ID, NAMES, Question, StandIn, sums

REVIEW = "mod_quiz_get_attempt_review"
BANK = [Question("Name a prime above 5", "7"), Question("Name a square above 5", "9")]
SAT = {"Ada Quill": "110", "Ben O'Hara": "001", "Cléo Marsh": "011", "Dev Rao": "100"}


def sit(moodle, name="Halves", behaviour="deferredfeedback", at=MONDAY):
    quiz = moodle.add_quiz(name, [*sums(2), BANK], behaviour)
    for place, (pupil, its) in enumerate(SAT.items()):
        moodle.answer(quiz, pupil, its[:2], at + 70 * place)
        moodle.answer(quiz, pupil, its[2], at + 70 * place + 205, finish=True)
    return quiz


def add_csv(moodle, quiz, class_id=None, hours_ahead=0):
    file = read_file(io.StringIO(moodle.grades_csv(quiz, hours_ahead)), name="8A-Halves-grades.csv")
    class_id = class_id or Store().create_class("8A").id
    return class_id, Store().add(class_id, [file])


@pytest.mark.parametrize(("release", "can_batch"), [(4, True), (5, True), (5, False)])
def test_a_course_arrives_with_its_pupils_groups_wording_and_responses(moodle, release, can_batch):
    moodle.release, moodle.can_batch = release, can_batch
    sit(moodle)
    class_id, _ = sync(moodle)
    log = Store().load(class_id)
    assert marks(class_id) == SAT
    assert log.roster["name"].tolist() == NAMES
    assert log.roster["section"].tolist() == ["Set A", "Set B"] * 3
    assert log.questions[["wording", "key"]].to_numpy().tolist() == [
        ["What is 1 + 1/2?", "1.5"],
        ["What is 2 + 1/2?", "2.5"],
        ["Name a prime above 5", "7"],
        ["Name a square above 5", "9"],
    ]
    assert log.answers["response"].tolist()[:3] == ["1.5", "2.5", "no idea"]


def test_a_group_can_be_a_class_of_its_own(moodle):
    sit(moodle)
    assert list(marks(sync(moodle, group=2)[0])) == ["Ben O'Hara", "Dev Rao"]


def test_syncing_again_reviews_only_what_changed_and_follows_a_regrade(moodle):
    quiz = sit(moodle)
    class_id, _ = sync(moodle)
    moodle.calls.clear()
    assert sync(moodle, class_id)[1].import_id is None
    moodle.answer(quiz, "Ada Quill", "111", MONDAY + 9 * 86400, finish=True)
    assert (sync(moodle, class_id)[1].new, moodle.calls[REVIEW]) == (3, 1)
    moodle.regrade(quiz.slots[0], "1.2")
    regrade = sync(moodle, class_id)[1]
    assert (regrade.new, regrade.updated, marks(class_id)["Ben O'Hara"]) == (0, 5, "101")
    assert Store().quizzes(class_id) == ["Halves"]
    Store().undo(class_id, regrade.import_id)
    assert sync(moodle, class_id)[1].updated == 5


@pytest.mark.parametrize("behaviour", ["deferredfeedback", "immediatefeedback"])
@pytest.mark.parametrize("is_csv_first", [True, False])
def test_a_quiz_and_its_csv_count_once(moodle, behaviour, is_csv_first):
    quiz, class_id = sit(moodle, behaviour=behaviour), Store().create_class("8A").id
    steps = [lambda: add_csv(moodle, quiz, class_id), lambda: sync(moodle, class_id)]
    summaries = [step()[1] for step in (steps if is_csv_first else steps[::-1])]
    log = Store().load(class_id)
    assert (marks(class_id), summaries[1].new, len(log.roster)) == (SAT, 0, 6)
    assert log.questions["wording"].str.contains("above 5").sum() == 2


def test_a_csv_from_the_middle_of_an_attempt_counts_once_too(moodle):
    quiz = sit(moodle, behaviour="immediatefeedback")
    moodle.answer(quiz, "Eli Stone", "10", MONDAY + 30)
    class_id, _ = add_csv(moodle, quiz)
    moodle.answer(quiz, "Eli Stone", "1", MONDAY + 3 * 86400, finish=True)
    sync(moodle, class_id)
    assert marks(class_id) == SAT | {"Eli Stone": "101"}


def test_a_quiz_that_was_renumbered_since_its_csv_counts_once(moodle):
    report = moodle.grades_csv(sit(moodle)).replace("Q. 2 ", "Q. 1b ").replace("Q. 3 ", "Q. 2 ")
    file = read_file(io.StringIO(report.replace("Q. 1 ", "Q. 1a ")), name="8A-Halves-grades.csv")
    class_id, _ = sync(moodle, Store().add_as_class("8A", [file])[0].id)
    assert marks(class_id) == SAT


def test_a_csv_in_another_zone_is_asked_about(moodle, monkeypatch):
    class_id, _ = add_csv(moodle, sit(moodle), hours_ahead=2)
    with pytest.raises(ChoiceNeededError, match="regraded or new results"):
        sync(moodle, class_id)
    add = Store.add
    monkeypatch.setattr(
        Store, "add", lambda *given, link: add(*given, [Corrections(regraded=True)] * 2)
    )
    sync(moodle, class_id)
    assert marks(class_id) == SAT


def test_the_classs_own_export_adds_nothing_and_a_tag_stays_with_its_wording(moodle):
    sit(moodle, behaviour="immediatefeedback")
    class_id, _ = sync(moodle)
    Store().set_skills(class_id, {"Name a prime above 5": "Primes"})
    export = read_file(io.StringIO(export_csv(Store().load(class_id))), name="8A.csv")
    assert Store().add(class_id, [export]).new == 0
    assert (Store().load(class_id).answers["skill"] == "Primes").sum() == 2


def test_an_erased_pupil_does_not_come_back_and_a_newcomer_does(moodle):
    quiz = sit(moodle)
    class_id, _ = sync(moodle)
    Store().erase_student(class_id, f"moodle-{FIRST_ID}")
    moodle.users[50] = "Gus Late"
    for name in ("Ada Quill", "Gus Late"):
        moodle.answer(quiz, name, "111", MONDAY + 9000, finish=True)
    sync(moodle, class_id)
    assert set(marks(class_id)) == {*SAT, "Gus Late"} - {"Ada Quill"}
    assert b"Quill" not in Store().path.read_bytes()
    for past in Store().imports(class_id):
        Store().undo(class_id, past.id)
    assert "Ada Quill" not in marks(sync(moodle, class_id)[0])


def test_a_pupil_who_is_renamed_is_the_same_pupil(moodle):
    sit(moodle)
    class_id, _ = sync(moodle)
    moodle.users[FIRST_ID] = "Ada Smith"
    assert marks(sync(moodle, class_id)[0])["Ada Smith"] == SAT["Ada Quill"]


def test_a_sync_puts_back_the_marks_that_an_older_csv_changed(moodle):
    quiz = sit(moodle)
    older = read_file(io.StringIO(moodle.grades_csv(quiz)), name="8A-Halves-grades.csv")
    moodle.regrade(quiz.slots[0], "1.2")
    class_id, _ = sync(moodle)
    regraded = marks(class_id)
    assert Store().add(class_id, [older]).updated == 4
    assert marks(sync(moodle, class_id)[0]) == regraded
    assert sync(moodle, class_id)[1].import_id is None


def test_a_question_that_is_set_to_no_marks_stops_counting(moodle):
    quiz = sit(moodle)
    class_id, _ = sync(moodle)
    quiz.slots[0].marks = 0
    moodle.regrade(quiz.slots[0], quiz.slots[0].key)
    assert marks(sync(moodle, class_id)[0]) == {name: its[1:] for name, its in SAT.items()}


@pytest.mark.parametrize("keys", [("cat", "one"), ("4", "4")])
def test_the_same_words_with_another_key_or_picture_are_another_question(moodle, keys):
    for week, key in enumerate(keys):
        picture = f'<img src="/pluginfile.php/9/question/questiontext/5/2/{week}/image.png">'
        wording = "Write down what this is" + picture * (keys[0] == keys[1])
        quiz = moodle.add_quiz(f"Week {week}", [Question(wording, key)])
        moodle.answer(quiz, "Ada Quill", "1", MONDAY + week * 7 * 86400, finish=True)
    assert tuple(Store().load(sync(moodle)[0]).questions["key"]) == keys


def test_a_failure_saves_nothing_and_an_attempt_that_is_withheld_spoils_no_other(moodle):
    sit(moodle)
    moodle.failure, class_id = "error", Store().create_class("8A").id
    with pytest.raises(MoodleError, match="Moodle says"):
        sync(moodle, class_id)
    assert Store().load(class_id).roster.empty
    moodle.failure, moodle.withheld = "", {FIRST_ID}
    sync(moodle, class_id)
    assert list(marks(class_id)) == list(SAT)[1:]


def test_a_backup_keeps_the_link_and_no_token(moodle, tmp_path):
    sit(moodle)
    sync(moodle)
    backup, elsewhere = backups.back_up(Store(), tmp_path).path, Store(tmp_path / "other")
    backups.restore(elsewhere, backup)
    assert list(elsewhere.links().values()) == list(Store().links().values()) != []
    assert moodle.token.encode() not in backup.read_bytes() + Store().path.read_bytes()


def test_the_command_syncs_with_a_piped_token(moodle, monkeypatch, capsys):
    class_id, _ = sync(moodle)
    sit(moodle)
    for piped, status in (("", 1), (moodle.token, 0)):
        monkeypatch.setattr("sys.stdin", io.StringIO(piped))
        assert main(["sync"]) == status
    assert capsys.readouterr().out == "8A: Saved 12 new answers.\n"
    assert marks(class_id) == SAT


_STEPS = st.tuples(
    st.integers(0, 1), st.sampled_from(NAMES[:3]), st.sampled_from("01"), st.booleans()
)


@settings(max_examples=15)
@given(st.lists(_STEPS, min_size=1, max_size=14))
def test_syncing_at_any_moments_ends_as_one_sync_would(steps):
    with StandIn(NAMES[:3]) as moodle:
        quizzes = [moodle.add_quiz(name, [BANK, *sums(1), BANK[::-1]]) for name in ("One", "Two")]
        often = Store().create_class(f"Often {len(Store().classes())}").id
        for day, (quiz, name, mark, is_synced) in enumerate(steps):
            attempt = moodle.answer(quizzes[quiz], name, mark, MONDAY + 86400 * day)
            attempt.finished = attempt.modified * (len(attempt.given) == 3)
            if is_synced:
                sync(moodle, often)
        once = Store().create_class(f"Once {often}").id
        logs = [Store().load(sync(moodle, one)[0]) for one in (often, once)]
    columns = ["student", "question", "score", "time", "response", "quiz"]
    worded = [it.answers.replace({"question": it.questions["wording"]})[columns] for it in logs]
    assert worded[0].equals(worded[1])
    assert len(worded[0]) == len(steps)
