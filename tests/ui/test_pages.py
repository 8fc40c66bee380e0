"""The teaching pages without a browser: thin data, marks, context and failing models."""

import re
from datetime import date
from pathlib import Path

import pandas as pd
import pytest
from streamlit.testing.v1 import AppTest

from livekt_core import expected, neighbours, predict, read_log, with_topics
from livekt_core.errors import ModelError
from livekt_core.importing import read_file
from livekt_core.insights.findings import Flag
from livekt_core.models import MODELS, load_model
from livekt_core.models.weights import Weights
from livekt_core.paths import APP_ROOT
from livekt_core.store import Store
from livekt_core.ui.drawing import widgets
from livekt_core.ui.frame import links
from tests.gradebook.files import read
from tests.insights.helpers import run_of
from tests.insights.weeks import sample_table
from tests.models.tiny_checkpoints import tiny_tabicl
from tests.ui.housekeeping import labelled, switch_names_off

QUIZ = pd.read_csv(APP_ROOT / "sample_data" / "quiz.csv")
TABS = {
    "quiz": ("quiz-tab", "Surprises", "How the forecast did", "Shared mistakes", "Correct a key"),
    "class_view": ("class-tab", "Markbook"),
    "neighbours": ("neighbours-tab", "Whole class"),
    "topics": ("topics-tab", "Pupil by topic", "Questions"),
    "lesson": ("lesson-tab", "Feedback slips", "Before and after", "Forecast a quiz"),
}
VIEWS = [
    *((page, {}) for page in (*links.TEACHING, "classes", "trust")),
    *((page, {key: tab}) for page, (key, *tabs) in TABS.items() for tab in tabs),
]


def table_of(rows):
    return pd.DataFrame(rows, columns=["student", "question", "skill", "correct"])


def save(table, name="8B"):
    return Store().add_as_class(name, [read_file(table)])[0].id


def start(**address):
    app = AppTest.from_file(Path(__file__).with_name("entry.py"), default_timeout=120)
    app.query_params.update(address)
    return app.run()


def show(app, page, state=()):
    app.switch_page(f"../../pages/{page}.py")
    for key, value in dict(state).items():
        app.session_state[key] = value
    assert not app.run().exception
    return app


def words(app):
    """Everything on the page but its charts."""
    kinds = ["html", "markdown", "caption", "info", "success", "warning", "error"]
    texts = [element.proto.body for kind in kinds for element in app.get(kind)]
    texts += [button.label for button in app.button]
    texts += [option for box in app.selectbox for option in box.options]
    return " ".join(texts + [table.value.to_csv() for table in app.dataframe])


def press(app, label):
    next(button for button in app.button if button.label == label).click().run()
    assert not app.exception


def listed_first(app):
    return [button.label for button in app.button if (button.key or "").startswith("open-")]


def test_with_no_class_every_page_offers_the_samples_and_one_click_opens_one():
    app = start()
    for page in reversed(links.TEACHING):
        assert "Add your results" in words(show(app, page))
    press(app, "Open Science quiz")
    assert "Simulated pupils" in words(app)
    assert len(app.dataframe[0].value) == 26


@pytest.mark.parametrize(
    "rows",
    [
        [("Ann", "q1", "", 1)],
        [row for name in ("Ann", "Bob", "Cy") for row in run_of(name, "111111", "Add~~Share")],
        [*run_of("1", "000000"), *run_of("2", "000000", first=7)],
    ],
    ids=["one answer", "all right", "nothing in common"],
)
def test_thin_data_fills_every_page_and_earns_no_verdict(rows):
    class_id = save(table_of(rows))
    app = start(**{"class": str(class_id)})
    for page, state in VIEWS:
        assert not show(app, page, state).error
        assert "nan" not in words(app).lower().split()
    assert "too early to tell" in words(show(app, "trust"))


def test_a_student_without_answers_has_a_page_and_neighbours():
    save(pd.DataFrame({"Name": ["Ann", "Bob", "Ned"], "Q1": [1, 0, None], "Q2": [1, 1, None]}))
    app = show(start(), "pupil")
    app.selectbox(key="choose Pupil").select("Ned").run()
    assert "no answers yet" in words(app)
    assert "<bdi>Ned</bdi></b> gets" in words(show(app, "neighbours"))


def test_an_empty_class_says_what_to_do():
    Store().create_class("Next year")
    assert "This class is empty" in words(start())


def test_a_damaged_store_says_so_and_the_samples_still_open():
    path = Store().path
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(b"not a database" * 100)
    app = start(**{"class": "quiz"})
    assert app.error
    assert len(app.dataframe[0].value) == 26


def test_done_is_remembered_until_it_is_undone_or_the_class_moves_on():
    class_id = save(QUIZ)
    app = start()
    first = listed_first(app)[0]
    press(app, "Done")
    app = start()
    assert listed_first(app)[0] != first
    press(app, "Undo")
    assert listed_first(app)[0] == first
    press(app, "Done")

    others = QUIZ[QUIZ["student"] != first]
    Store().add(
        class_id, [read_file(others.assign(question=others["question"] + " again", time=None))]
    )
    assert "Undo" not in [button.label for button in app.run().button]


def test_search_and_section_narrow_the_table_and_the_chosen_question_is_named():
    app = start(**{"class": "maths_class"})
    app.selectbox(key="choose Section").select("8A").run()
    assert set(app.dataframe[0].value["Section"]) == {"8A"}
    app.text_input(key="search False").input("okaf").run()
    app.selectbox(key="choose Predict").select("Place value 3").run()
    assert app.dataframe[0].value[["Pupil", "Next"]].to_numpy().tolist() == [
        ["Amara Okafor", "Place value 3"]
    ]


def test_hidden_names_reach_the_browser_on_no_page():
    switch_names_off()
    app = start(**{"class": "quiz"})
    for page, state in VIEWS:
        show(app, page, state)
        sent = words(app) + " ".join(str(getattr(element, "proto", "")) for element in app.main)
        assert not [name for name in QUIZ["student"].unique() if name in sent]


def test_pupils_of_another_class_are_neighbours_without_names():
    last_year = save(QUIZ, "Last year")
    this_year = save(QUIZ[QUIZ["question"] == "Q1"].head(1).assign(student="Ann"))
    app = show(start(**{"class": str(this_year)}), "model")
    app.checkbox[0].check().run()
    assert Store().context_classes(this_year) == [last_year]

    page = words(show(start(**{"class": str(this_year)}), "neighbours"))
    assert "1 other class as context" in page
    assert "Other class, pupil 1" in page
    assert not [name for name in QUIZ["student"].unique() if name in page]


def test_the_neighbours_of_a_finished_quiz_are_never_an_empty_page():
    assert 'class="neighbour"' in words(show(start(**{"class": "quiz"}), "neighbours"))


def test_the_neighbours_sentence_and_chances_can_be_recounted_from_the_file():
    app = show(start(**{"class": "quiz"}), "neighbours")
    app.selectbox(key="choose Question").select("Q7").run()
    pupil, page = app.selectbox(key="choose Pupil").value, words(app)

    log = read_log(QUIZ)
    listed = neighbours(log, pupil, "Q7", hide_answer=True)["student"]
    answers = expected(log).query("question == 'Q7'").set_index("student")
    missed = int((answers.loc[listed, "correct"] == 0).sum())
    most, did = (missed, "missed this") if missed > 2 else (5 - missed, "got this right")
    assert f"{f'{most} of the' if most < 5 else 'All'} 5 classmates most like {pupil} {did}" in page
    assert f"the model gave a <b>{answers.at[pupil, 'p_correct']:.0%}</b>" in page


def test_a_name_inside_a_response_is_hidden_with_the_rest():
    save(QUIZ.assign(response=QUIZ["response"].mask(QUIZ["correct"] == 0, "ask Samir")))
    assert "ask Samir" in words(show(start(), "neighbours"))
    switch_names_off()
    app = start()
    for page, state in VIEWS:
        assert "Samir" not in words(show(app, page, state))


def test_the_replay_steps_back_through_the_class():
    app = show(start(**{"class": "quiz"}), "live")
    app.slider[0].set_value(10).run()
    press(app, "Step")
    assert "Answer 11 of 416" in words(app)
    assert "11 answers in this lesson" in words(app)


def test_a_model_that_fails_says_why_and_shows_no_chances(monkeypatch):
    def fail(_log):
        raise ModelError("It ran out of memory.")

    monkeypatch.setattr(load_model(), "read", fail)
    app = start(**{"class": "quiz"})
    assert "LiveKT could not run" in app.error[0].value
    assert "out of memory" in app.error[0].value
    assert not app.dataframe


def test_a_model_is_never_downloaded_unasked_and_a_failed_download_changes_nothing(monkeypatch):
    attempts = []

    def refuse(*_, **__):
        attempts.append(1)
        raise ModelError("The network refused")

    monkeypatch.setattr(Weights, "download", refuse)
    app = start(**{"class": "quiz", "model": "tabicl"})
    assert "not on this computer" in app.error[0].value
    assert not attempts
    press(app, "Go back to LiveKT")

    show(app, "model").main.selectbox[0].select("TabPFN v2").run()
    assert "Built with PriorLabs-TabPFN" in words(app)
    press(app, "Download and use TabPFN v2")
    assert "The network refused" in app.error[0].value
    assert "Predictions by LiveKT" in words(show(app, "class_view"))


def test_another_model_can_be_picked_from_a_file_and_compared(tmp_path):
    app = show(start(**{"class": "quiz"}), "model")
    app.main.selectbox[0].select("TabICL").run()
    app.main.text_input[0].input(str(tiny_tabicl(tmp_path)))
    press(app, "Use this file")
    assert MODELS["tabicl"].is_ready
    assert "Predictions by TabICL" in words(show(app, "neighbours"))

    press(show(app, "trust"), "Replay with TabICL")
    press(app, "Compare with LiveKT")
    assert all(
        f"<th>{title}</th>" in words(app) for title in ("TabICL", "LiveKT", "Percent correct")
    )


def test_a_pupil_with_no_answers_is_not_said_to_be_like_anyone():
    newcomer = QUIZ.head(1).assign(student="Aaron New", correct=None)
    save(pd.concat([QUIZ, newcomer]))
    app = show(start(), "neighbours")
    app.selectbox(key="choose Pupil").select("Aaron New").run()
    app.selectbox(key="choose Question").select("Q7").run()
    assert "whom the model heard most for Aaron New" in words(app)
    assert "too few questions in common" in words(app)


def test_a_corrected_key_marks_the_question_again_and_can_be_undone():
    class_id, table = save(sample_table()), sample_table()
    app, marked = show(start(), "quiz"), Store().load(class_id).answers["correct"].sum()
    assert "Check the answer key" in words(app)
    [fix] = [button for button in app.button if button.label.startswith("Change it to")]
    fix.click().run()
    rows = table[(table["quiz"] == "Week 6 Review") & (table["question"] == "Q8")]
    gained = rows["response"].value_counts().max() - rows["correct"].sum()
    assert Store().load(class_id).answers["correct"].sum() == marked + gained
    assert "Check the answer key" not in words(app)

    press(show(app, "quiz", {"quiz-tab": "Correct a key"}), "Undo")
    press(show(app, "quiz"), "Leave it out")
    assert len(Store().load(class_id).answers) == len(table) - len(rows)


def test_a_parents_report_recommends_nothing_for_a_doubted_key(monkeypatch):
    rows = [(f"s{n}", f"q{q}", "Cells", int(q < n + 8)) for n in range(20) for q in range(19)]
    rows += [(f"s{n}", f"k{q}", "Forces", int(n < 6 or q > 0)) for n in range(20) for q in range(3)]
    save(table_of(rows))
    reports = {}
    monkeypatch.setattr(
        widgets, "download_button", lambda label, make, *_, **__: reports.update({label: make})
    )
    show(start(), "pupil").selectbox(key="choose Pupil").select("s19").run()
    assert b"Worth practising" not in reports["Report for parents"]()


def test_suggested_topics_are_accepted_with_one_click():
    class_id = save(sample_table())
    press(show(start(), "topics"), "Accept")
    answers = Store().load(class_id).answers
    assert "Negative numbers" in set(answers.loc[answers["quiz"] == "Week 6 Review", "skill"])


def test_a_class_that_is_ahead_is_offered_and_its_quiz_forecast():
    table = sample_table()
    save(table.assign(student="B " + table["student"].str[::-1]), "7B")
    own = save(table[table["quiz"] != "Week 6 Review"], "7A")
    app = show(start(**{"class": str(own)}), "lesson", {"lesson-tab": "Forecast a quiz"})
    assert labelled(app.selectbox, "Forecast").value == "Week 6 Review, which 7B has sat"
    assert "seen other pupils answer all" in words(app)
    press(show(app, "class_view"), "Use 7B too")
    assert len(Store().context_classes(own)) == 1


def test_several_classes_open_on_a_card_for_each():
    save(sample_table(), "7A"), save(QUIZ, "8B")
    page = words(start())
    assert all(text in page for text in ("7A", "8B", "Emeka Marsh", "Has fallen"))


def test_flags_and_dates_narrow_the_class():
    app = start(**{"class": "weekly_quizzes"})
    app.pills[0].set_value([Flag.FALLEN]).run()
    assert list(app.dataframe[0].value["Pupil"]) == ["Emeka Marsh"]
    app.date_input[0].set_value((date(2026, 9, 8), date(2026, 9, 9))).run()
    assert set(app.dataframe[0].value["Answers"]) == {9}


def test_a_reload_comes_back_to_the_same_place_with_no_name_in_the_address():
    app = show(start(**{"class": "quiz"}), "neighbours")
    app.selectbox(key="choose Pupil").select(QUIZ["student"].iloc[7]).run()
    app.selectbox(key="choose Question").select("Q7").run()
    address = {name: app.session_state[name] for name in ("class", "pupil", "question")}
    again = show(start(**address), "neighbours")
    assert [box.value for box in again.main.selectbox] == [QUIZ["student"].iloc[7], "Q7"]
    assert address["pupil"].isdecimal()


def test_a_reload_keeps_the_section_and_the_dates():
    table = sample_table()
    save(table.assign(section=table["student"].str[0].lt("M").map({True: "A", False: "B"})))
    app = start()
    app.selectbox(key="choose Section").select("B").run()
    app.date_input[0].set_value((date(2026, 9, 8), date(2026, 9, 16))).run().run()
    again = show(
        start(**{it: app.session_state[it] for it in ("class", "section", "dates")}), "quiz"
    )
    assert again.selectbox(key="choose Section").value == "B"
    assert "only 8 Sep 2026 to 16 Sep 2026" in words(again)


def test_a_slow_double_click_on_done_takes_one_pupil_off_the_list(monkeypatch):
    monkeypatch.setattr(widgets, "DOUBLE_CLICK_SECONDS", 600)
    class_id, app = save(sample_table()), start()
    for _ in range(2):
        next(button for button in app.button if button.label == "Done").click().run()
    assert len(Store().flag_verdicts(class_id)) == 1


def test_the_forecast_that_is_checked_is_the_one_that_was_shown():
    table = sample_table()
    table = table[table["quiz"] != "Week 6 Review"]
    ahead = table.assign(student="B " + table["student"].str[::-1])
    save(ahead.assign(time=pd.to_datetime(ahead["time"]) - pd.Timedelta(days=1)), "7B")
    is_latest = table["quiz"] == table["quiz"].iloc[-1]
    own = save(table[~is_latest], "7A")

    def ranges(page, tab):
        app = show(start(**{"class": str(own)}), page, {f"{page}-tab": tab})
        [html] = [one.proto.body for one in app.get("html") if 'class="ranges"' in one.proto.body]
        return set(re.findall(r"<bdi>(.+?)</bdi>.*?>(\d+ to \d+)", html, re.DOTALL))

    shown = ranges("lesson", "Forecast a quiz")
    Store().add(own, [read_file(table[is_latest])])
    assert len(checked := ranges("quiz", "How the forecast did")) == 27
    assert checked < shown


def test_hiding_names_holds_after_a_restart_and_reaches_titles():
    class_id = save(QUIZ)
    Store().add(
        class_id, [read("Pupil,Q1,Q2\nOsric Fenwhistle,0,1", "Osric Fenwhistle catch-up.csv")]
    )
    start().toggle(key="hide-names").set_value(True).run()
    app = start()
    for page, state in [*VIEWS, ("manage_class", {}), ("add_results", {})]:
        assert "Fenwhistle" not in words(show(app, page, state))
    assert "will have numbers" in words(show(app, "manage_class"))


def test_a_weights_path_with_an_unknown_user_gets_a_message():
    app = show(start(**{"class": "quiz"}), "model")
    app.main.selectbox[0].select("TabICL").run()
    app.main.text_input[0].input("~nobody9/x.ckpt")
    press(app, "Use this file")
    assert "has not been changed" in app.error[0].value


def test_the_questions_are_counted_within_the_chosen_section():
    app = start(**{"class": "maths_class"})
    app.selectbox(key="choose Section").select("8A").run()
    table = show(app, "topics", {"topics-tab": "Questions"}).dataframe[-1].value
    log = read_log(APP_ROOT / "sample_data" / "maths_class.csv")
    own = log.answers[log.answers["student"].map(log.roster["section"]) == "8A"]
    tried = own.groupby("question")["student"].nunique()
    assert table.set_index("Question")["Pupils"].to_dict() == tried.to_dict()


def test_the_markbook_rounds_halves_up():
    save(table_of([*run_of("Ann", "11111000"), *run_of("Bob", "10000000")]))
    table = show(start(), "class_view", {"class-tab": "Markbook"}).dataframe[0].value
    assert table.iloc[:, 1].tolist() == [63, 13]


def test_done_takes_a_flag_off_the_card_of_its_class():
    class_id, _ = save(sample_table(), "7A"), save(QUIZ, "8B")
    app = start(**{"class": str(class_id)})
    assert listed_first(app)[0] == "Emeka Marsh"
    press(app, "Done")
    assert "Emeka Marsh" not in words(start())


def test_a_look_at_a_surprise_leaves_the_next_steps_as_they_were():
    app = start(**{"class": "maths_class"})
    steps = app.dataframe[0].value["Next"].tolist()
    press(show(app, "quiz", {"quiz-tab": "Surprises"}), "Neighbours")
    assert app.session_state["tab"].target
    assert show(app, "class_view").dataframe[0].value["Next"].tolist() == steps


def test_the_api_gives_the_pages_chances_once_titles_are_topics():
    log = Store().load(save(sample_table()))
    shown = start().dataframe[0].value.set_index("Pupil")["Chance on next"] / 100
    chances = predict(with_topics(log)).set_index("student")["p_correct"]
    assert shown.to_dict() == pytest.approx(chances.to_dict(), abs=0.002)
