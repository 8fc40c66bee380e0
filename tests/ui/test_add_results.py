import io

import pytest
from openpyxl import Workbook

from livekt_core.importing import export_csv, read_file, template_csv
from livekt_core.store import Store, StoreError
from tests.gradebook.files import rows
from tests.ui.housekeeping import click, labelled, literal, open_page, saved_class, shown

QUIZ = "Pupil,Q1,Q2,Q3\nIlsa Varnholt,1,0,1\nTobin Oke,0,1,1\nMirela Quast,1,1,0\n"
REGRADED = QUIZ.replace("Tobin Oke,0", "Tobin Oke,1")
NEXT_WEEK = "Pupil,Q1,Q2,Q3\nIlsa Varnholt,0,0,1\nTobin Oke,1,1,0\nMirela Quast,1,0,1\n"
OTHER_CLASS = "Pupil,Q1,Q2\nAl Brandt,1,0\nBo Chen,0,1\n"


def drop(app, **files):
    uploads = [(f"{name}.csv", text.encode(), "text/csv") for name, text in files.items()]
    return app.file_uploader[0].set_value(uploads).run()


def page_with(class_id=None, **files):
    return drop(open_page("add_results", class_id), **files)


def save(app):
    app.button(key="save").click().run()
    assert not app.exception
    return Store().load(Store().last_open())


def test_one_click_saves_a_file_and_opens_its_class():
    app = page_with(quiz=QUIZ + "Total,2,2,2\n")
    assert "Grid of marks · 3 pupils · 3 questions · 9 answers" in shown(app)
    assert list(app.dataframe[0].value.loc["Tobin Oke"]) == ["✗", "✓", "✓"]
    app.segmented_control[0].set_value("left out").run()
    assert list(app.dataframe[0].value["Row"]) == [5]
    assert Store().classes() == []

    assert len(save(app).answers) == 9
    assert [saved.name for saved in Store().classes()] == ["My class"]
    assert list(app.dataframe[0].value["Score"]) == ["2 of 3"] * 3


def test_the_preview_keeps_the_questions_in_order_despite_gaps_and_retakes():
    app = page_with(quiz="Pupil,Date,Q1,Q2,Q3\nAl,2026-03-02,1,,0\nAl,2026-03-09,1,0,1\n")
    assert list(app.dataframe[0].value.columns) == ["Q1", "Q2", "Q3"]


def test_files_go_to_the_class_that_has_their_pupils():
    theirs, other = saved_class("8B", QUIZ), saved_class("9C", OTHER_CLASS)
    app = page_with(other, ratio=NEXT_WEEK)
    assert labelled(app.selectbox, "Add to").value == "8B"
    assert len(save(app).answers) == len(Store().load(theirs).answers) == 18


def test_strangers_start_a_new_class_unless_the_teacher_says_otherwise():
    app = page_with(saved_class("8B", QUIZ), ratio=OTHER_CLASS)
    assert labelled(app.selectbox, "Add to").value == "A new class"
    labelled(app.selectbox, "Add to").select("8B").run()
    assert "2 pupils new to the class" in shown(app)
    assert len(save(app).roster) == 5


@pytest.mark.parametrize(
    ("verdict", "answers", "questions"),
    [("A newer export of quiz", 9, 3), ("Another attempt at quiz", 18, 3), ("A new quiz", 18, 6)],
)
def test_a_file_that_may_be_a_regrade_waits_for_the_teacher(verdict, answers, questions):
    app = page_with(saved_class("8B", QUIZ), **{"quiz (1)": REGRADED})
    assert labelled(app.selectbox, "This file is").value is None
    assert app.button(key="save").disabled
    labelled(app.selectbox, "This file is").select(verdict).run()
    assert labelled(app.selectbox, "This file is").value == verdict
    log = save(app)
    assert (len(log.answers), log.answers["question"].nunique()) == (answers, questions)


def test_a_second_download_wins_whichever_way_round_it_is_dropped():
    others = "Al Brandt,1,0,0\nBo Chen,0,0,1\nCy Dorn,0,1,0\n"
    app = page_with(**{"quiz (1)": REGRADED + others, "quiz": QUIZ + others})
    click(app, "Exported again: replace the marks of “quiz”")
    assert labelled(app.selectbox, "This file is").value == "A newer export of quiz"
    assert "changes 1" in shown(app)
    log = save(app)
    assert ("Tobin Oke", "Q1", 1) in rows(log)
    assert len(log.answers) == 18


def test_a_quiz_can_be_given_a_name():
    app = page_with(saved_class("8B", QUIZ), export_17=NEXT_WEEK)
    labelled(app.text_input, "Name of the quiz").input("Ratio").run()
    assert "Ratio: Q1" in set(save(app).answers["question"])


def test_nicknames_are_matched_only_when_the_teacher_agrees():
    kahoot = "Pupil,Q1,Q2\nilsa_v,1,0\nTob,0,1\nx_dragon,1,1\n"
    app = page_with(saved_class("8B", QUIZ), game=kahoot)
    assert "3 pupils new" in shown(app)
    for nickname in ("ilsa_v", "Tob"):
        offer = labelled(app.radio, f"{nickname} is")
        assert offer.value is None
        assert app.button(key="save").disabled
        offer.set_value(offer.options[0]).run()
    app.segmented_control[0].set_value("students").run()
    labelled(app.selectbox, "x_dragon").select("Mirela Quast").run()
    assert save(app).answers["student"].value_counts().tolist() == [5, 5, 5]


@pytest.mark.parametrize(
    ("answer", "pupils"), [("Accept 2 similar names", 4), ("No, they are new", 6)]
)
def test_similar_names_take_one_click_either_way(answer, pupils):
    app = page_with(
        saved_class("8B", QUIZ), game="Pupil,Q1,Q2\nilsa_v,1,0\nTob,0,1\nx_dragon,1,1\n"
    )
    assert "ilsa_v → Ilsa Varnholt" in shown(app)
    assert len(save(click(app, answer)).roster) == pupils


def test_a_sibling_with_the_same_address_waits_for_the_teacher():
    class_id = saved_class("8B", "Pupil,Email,Q1\nSam Patel,p@x.org,1\nAna Ruiz,a@x.org,0")
    app = page_with(class_id, ratio="Pupil,Email,Q1\nZoe Patel,p@x.org,0\nAna Ruiz,a@x.org,1")
    question = labelled(app.radio, "Zoe Patel (p@x.org) is")
    assert literal(question.options[0]) == "Sam Patel (p@x.org): same e-mail, another name"
    assert question.value is None
    assert app.button(key="save").disabled
    question.set_value("Someone new").run()
    assert sorted(save(app).roster["name"]) == ["Ana Ruiz", "Sam Patel", "Zoe Patel"]


def test_files_dropped_together_each_go_to_their_own_class():
    saved_class("8B", QUIZ), saved_class("9C", OTHER_CLASS)
    strangers = "Pupil,Q1\nXi Wu,{}\nYan Fox,1\n"
    files = {
        "a": OTHER_CLASS.replace("1,0", "0,0"),
        "b": NEXT_WEEK,
        "7D": strangers.format(1),
        "7E": "Pupil,Q1\nUma Rao,1\nVic Hay,0\n",
        "7D 2": strangers.format(0),
    }
    app = page_with(**files)
    assert app.button(key="save").label == "Save to 4 classes"
    save(app)
    counts = {one.name: len(Store().load(one.id).answers) for one in Store().classes()}
    assert counts == {"7D": 4, "7E": 2, "8B": 18, "9C": 8}


@pytest.mark.parametrize(
    ("classes", "file"),
    [
        (
            ["Pupil,Q1\nTom Hall,1\nAl Oke,0", "Pupil,Q1\nTom Hall,0\nBo Li,0"],
            "Pupil,Q2\nTom Hall,1",
        ),
        (["ID,Q1\n1,1\n2,0"], "ID,Name,Q2\n1,Al Oke,1\n2,Bo Li,0"),
        (["Pupil,Q1\nSam,1\nAva,0"], "Pupil,Q2\nSam,1\nLeo,0"),
    ],
    ids=["a namesake in each", "register numbers", "a first name"],
)
def test_the_class_is_asked_for_where_the_pupils_do_not_settle_it(classes, file):
    for number, content in enumerate(classes):
        saved_class(f"Set {number}", content)
    app = page_with(saved_class("Other", QUIZ), ratio=file)
    assert app.button(key="save").disabled
    labelled(app.selectbox, "Add to").select("Set 0").run()
    assert "ratio: Q2" in set(save(app).answers["question"])


def test_a_weekly_file_kept_as_new_in_two_tabs_counts_once():
    class_id = saved_class("8B", QUIZ)
    tabs = [click(page_with(class_id, quiz=NEXT_WEEK), "New results: keep both") for _ in "ab"]
    assert [len(save(tab).answers) for tab in tabs] == [18, 18]


def test_a_class_deleted_in_another_tab_is_not_replaced_unasked():
    class_id = saved_class("8B", QUIZ)
    app = page_with(class_id, ratio=NEXT_WEEK)
    Store().delete_class(class_id)
    app.button(key="save").click().run()
    assert "deleted in another tab, so nothing was saved" in shown(app)
    assert Store().classes() == []


def test_one_file_saved_from_two_tabs_makes_one_class():
    first, second = page_with(quiz=QUIZ), page_with(quiz=QUIZ)
    save(first)
    second.button(key="save").click().run()
    assert "already has all of this" in shown(second)
    assert len(Store().classes()) == 1


def test_a_class_list_gives_names_to_addresses():
    class_id = saved_class("8B", "Email,Q1\nana@x.org,1\nbo@x.org,0")
    app = page_with(class_id, listed="Name,Email,Trip paid\nAna Ruiz,ana@x.org,Y\nBo Li,bo@x.org,N")
    click(app, "It is a class list: read only who is in it")
    assert list(save(app).roster["name"]) == ["Ana Ruiz", "Bo Li"]


def roles(app, **by_column):
    for column, role in by_column.items():
        labelled(app.selectbox, f"Column {column[1:]} holds").select(role).run()


def choose(label, option):
    return lambda app: labelled(app.selectbox, label).select(option).run()


def type_key(key):
    return lambda app: next(one for one in app.text_input if "key" in one.label).input(key).run()


REFUSALS = {
    "key": (
        "Pupil,Q1,Q2,Q3\nAl Brandt,A,B,C\nBo Chen,B,B,A\n",
        type_key("abc"),
        [1, 0, 1, 1, 1, 0],
    ),
    "key that skips": (
        "Pupil,Q1,Q2,Q3\nAl Brandt,A,Fun,C\nBo Chen,B,Dull,A\n",
        type_key("A,,C"),
        [1, 0, 1, 0],
    ),
    "blanks": (
        "Pupil,Q1,Q2\nAl Brandt,✓,\nBo Chen,,✓\n",
        choose("An empty cell is", "A wrong answer"),
        [1, 0, 0, 1],
    ),
    "right": (
        "student,question,correct\nAl,p,0\nAl,q,2\nBo,p,1\n",
        lambda app: app.multiselect[0].select("2").run(),
        [0, 1, 0],
    ),
    "day_first": (
        "student,question,correct,time\nAl,p,1,03/04/2026\nBo,p,0,04/03/2026\n",
        choose("Dates are written", "Day first: 03/04 is 3 April"),
        [0, 1],
    ),
    "full_marks": (
        "Pupil,Q1,Q2\nAl Brandt,4,2\nBo Chen,3,4\n",
        lambda app: labelled(app.number_input, "Every question is out of").set_value(4).run(),
        [1, 1, 0, 1],
    ),
    "full_marks that are options": (
        "Pupil,Q1,Q2\nAl Brandt,4,2\nBo Chen,3,4\n",
        type_key("3 2"),
        [0, 1, 1, 0],
    ),
    "namesakes": (
        "Pupil,Q1,Q2\nSam,1,1\nSam,0,0\n",
        choose("Rows with the same name are", "Different pupils"),
        [1, 0, 1, 0],
    ),
    "rows": (
        "Pupil,Q1,Q2\nVon,1,1\nAl,0,1\n",
        lambda app: click(app, "A pupil"),
        [1, 0, 1, 1],
    ),
    "roles": (
        "Pupil,Q1,Q2,Effort\nAl,1,0,1\nBo,0,1,1\n",
        lambda app: click(app, "Leave it out"),
        [1, 0, 0, 1],
    ),
    "columns": (
        "aaa,bbb,ccc\n11,7,1\n11,8,0\n12,7,1\n",
        lambda app: roles(app, c1="Pupil's id", c2="Which question"),
        [1, 0, 1],
    ),
    "columns of a grid": (
        "aaa,bbb,ccc\n11,7,1\n12,8,0\n13,7,1\n",
        lambda app: roles(app, c1="Pupil's id", c2="Not read"),
        [1, 0, 1],
    ),
    "columns that are pupils": (
        ",Ana,Bo,Cy\nArea,1,0,1\nRatio,0,0,1\n",
        choose("The pupils are", "Along the top"),
        [1, 0, 1, 0, 0, 1],
    ),
}


@pytest.mark.parametrize("choice", REFUSALS)
def test_a_refusal_is_resolved_on_the_page(choice):
    content, answer, expected = REFUSALS[choice]
    app = page_with(results=content)
    assert app.session_state["batch"].drafts[0].reading.choice == choice.split()[0]
    answer(app)
    assert list(save(app).answers["correct"]) == expected


def test_a_name_may_be_several_columns():
    app = page_with(
        results="Ad;Soyad;Soru;Sonuç\nAyşe;Kaya;S1;1\nAyşe;Kaya;S2;1\nAyşe;Demir;S1;0\n"
    )
    roles(app, c1="Name", c2="Name", c3="Which question", c4="Right or wrong")
    assert save(app).answers["student"].tolist() == ["Ayşe Kaya", "Ayşe Kaya", "Ayşe Demir"]


def test_a_guessed_encoding_is_shown_and_can_be_changed():
    app = open_page("add_results")
    app.file_uploader[0].upload("a.csv", "Name,Q1,Q2\nZoë,1,0\nŞule,0,1\n".encode("cp1254")).run()
    assert "Check any accents" in shown(app)
    app.segmented_control[0].set_value("plan").run()
    next(one for one in app.selectbox if "Encoding" in one.label).select("Turkish").run()
    assert save(app).roster["name"].tolist() == ["Zoë", "Şule"]


def corrected(text, *changes):
    app = page_with(first=text)
    if app.segmented_control:
        app.segmented_control[0].set_value("plan").run()
    for change in changes:
        change(app)
    save(app)


def reading_of(text):
    return page_with(second=text).session_state["batch"].drafts[0].reading


def test_corrections_are_remembered_for_the_same_headings_until_they_are_forgotten():
    week = "Pupil,Q1,Q2,Effort\nVon,1,1,1\nAl,{},1,0\n".format
    corrected(week(1), lambda app: click(click(app, "A pupil"), "Leave it out"))
    app = page_with(second="Week 2\n" + week(0))
    assert "2 pupils · 2 questions · 4 answers" in shown(app)
    assert '"Effort": not read; row 3: a pupil' in shown(app)
    app.segmented_control[0].set_value("plan").run()
    assert "could be a pupil" in shown(click(app, "Forget my choices for this file"))


def test_last_weeks_maximum_is_only_offered():
    marks = "Pupil,Q1,Q2\nAl Brandt,4,2\nBo Chen,3,5\n"
    corrected(
        marks,
        lambda app: labelled(app.number_input, "Every question is out of").set_value(10).run(),
    )
    assert reading_of(marks).choice == "full_marks"
    assert "4 answers" in shown(click(page_with(second=marks), "As last time: out of 10"))


@pytest.mark.parametrize("headings", ["Q1,Q2", "Monday,Starter question", "Is 7 odd?,Is 9 even?"])
def test_last_weeks_key_applies_only_to_questions_that_are_spelt_out(headings):
    marks = f"Pupil,{headings}\nAl Brandt,TRUE,FALSE\nBo Chen,TRUE,TRUE\n"
    corrected(marks, type_key("TRUE, FALSE"))
    if "?" in headings:
        assert reading_of(marks).answers["score"].tolist() == [1, 1, 1, 0]
    else:
        assert reading_of(marks).choice == "key"
        assert len(reading_of(marks.replace("TRUE", "1").replace("FALSE", "0")).answers) == 4


def test_a_remembered_row_costs_no_other_pupil_their_marks():
    def set_row(app):
        labelled(app.selectbox, "Another row that is not a pupil").select(2).run()
        labelled(app.selectbox, "Row 2 is").select("Staff or a test account").run()

    corrected("Class,Name,Q1,Q2\n7A,Mr Hill,1,1\n7A,Max,1,0\n", set_row)
    students = reading_of("Class,Name,Q1,Q2\n7A,Ana,0,1\n7A,Mr Hill,0,1\n").students
    assert list(students.index) == ["Ana"]


def test_a_question_that_was_left_out_is_read_once_it_is_marked():
    corrected(QUIZ, choose("Column 4 holds", "Not read"))
    assert len(reading_of(QUIZ).answers) == 9


def test_a_stray_word_is_one_click():
    app = page_with(quiz=QUIZ.replace("Oke,0", "Oke,holiday"))
    assert "8 answers" in shown(click(app, 'Take "holiday" for no answer'))


def test_a_workbook_with_two_quizzes_asks_for_the_sheet(tmp_path):
    book = Workbook()
    for sheet, content in ((book.active, QUIZ), (book.create_sheet("9C"), OTHER_CLASS)):
        for line in content.splitlines():
            sheet.append(line.split(","))
    book.save(tmp_path / "book.xlsx")
    app = open_page("add_results")
    app.file_uploader[0].upload("book.xlsx", (tmp_path / "book.xlsx").read_bytes()).run()
    labelled(app.selectbox, "Sheet").select("9C").run()
    assert len(save(app).answers) == 4


def test_a_file_that_was_read_can_be_read_differently_and_back():
    app = page_with(quiz=QUIZ.replace("Oke,0", "Oke,"))
    app.segmented_control[0].set_value("plan").run()
    assert "9 answers" in shown(choose("An empty cell is", "A wrong answer")(app))
    assert "8 answers" in shown(click(app, "Forget my choices for this file"))


def test_an_unreadable_file_is_explained_and_does_not_hold_up_the_rest():
    app = page_with(empty="\n", quiz=QUIZ)
    assert "The file is empty" in shown(app)
    assert app.button(key="save").label.startswith("Save 1 of 2 files")
    assert len(save(app).answers) == 9


def test_any_part_marks_bring_up_the_pass_mark():
    assert not page_with(quiz=QUIZ).number_input
    app = page_with(template=template_csv())
    assert "1 answer has part marks" in shown(app)
    app.number_input[0].set_value(50).run()
    assert ("Second pupil", "Q3", 1) in rows(save(app))


def test_an_export_comes_back_as_the_same_class():
    class_id = saved_class("8B", template_csv())
    Store().add(class_id, [read_file(io.StringIO(QUIZ), name="quiz.csv")], pass_mark=0.5)
    original = Store().load(class_id)
    Store().delete_class(class_id)
    log = save(page_with(export=export_csv(original)))
    assert log.answers.equals(original.answers)
    assert log.roster.sort_index().equals(original.roster.sort_index())


def test_a_failed_save_says_why_and_keeps_the_files(monkeypatch):
    def fail(*_):
        raise StoreError("The disk is full")

    monkeypatch.setattr(Store, "add_as_class", fail)
    app = page_with(quiz=QUIZ).button(key="save").click().run()
    assert "The disk is full" in shown(app)
    assert "9 answers" in shown(app)


def test_the_last_import_can_be_undone_from_here():
    class_id = saved_class("8B", QUIZ)
    click(click(open_page("add_results", class_id), "Undo"), "Undo the import")
    assert Store().load(class_id).answers.empty


@pytest.mark.parametrize("view", ["preview", "students", "plan"])
def test_hidden_names_stay_hidden(view):
    app = open_page("add_results", saved_class("8B", QUIZ), hide_names=True)
    drop(app, game="Pupil,Q1,Q2\nIlsa,1,0\nTobin Oke,0,1\n")
    app.segmented_control[0].set_value(view).run()
    assert "2 pupils" in shown(app)
    assert "Ilsa" not in shown(app)
    assert "Tobin" not in shown(app)
