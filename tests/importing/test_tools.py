"""Quiz tools' exports in other languages, and their traps."""

import pandas as pd
import pytest

from livekt_core import LogError
from livekt_core.importing import read_file
from tests.importing.helpers import (
    FIXTURES,
    as_csv,
    as_xlsx,
    counts,
    read,
    refusal,
    rows_of,
    scores,
)

# The headers before the marks, the grade, a question's prefix, a date, ungraded, the average row.
MOODLE = [
    ("Apellido(s),Nombre,Dirección de correo,Estado,Comenzado el", "Calificación", "P. ",
     "2 de marzo de 2026 09:58", "Sin calificar aún", "Promedio general"),
    ("Nom,Prénom,Adresse de courriel,État,Commencé le", "Note", "Q. ",
     "2 mars 2026 09:58", "Nécessite évaluation", "Moyenne globale"),
    ("Sobrenome,Nome,Endereço de email,Estado,Iniciado em", "Avaliar", "Q. ",
     "2 março 2026 09:58 AM", "Requer avaliação", "Média geral"),
    ("Achternaam,Voornaam,E-mailadres,Status,Gestart op", "Cijfer", "V. ",
     "2 maart 2026 09:58", "Beoordelen vereist", "Algemeen gemiddelde"),
    ("Cognome,Nome,Indirizzo email,Stato,Iniziato", "Valutazione", "D. ",
     '"lunedì, 2 marzo 2026, 09:58"', "Da valutare", "Media generale"),
    ("姓,名,メールアドレス,状態,開始日時", "評点", "Q. ",
     "2026年 03月 2日 09:58", "要評定", "全平均"),
    ("Фамилия,Имя,Адрес электронной почты,Состояние,Тест начат", "Оценка", "В. ",
     "2 марта 2026 09:58", "Требуется оценивание", "Общее среднее"),
    ("Vezetéknév,Keresztnév,E-mail cím,Állapot,Kezdés ideje", "Pont", "K. ",
     "2026. március 2. 09:58", "Pontozásra vár", "Globális átlag"),
]  # fmt: skip


@pytest.mark.parametrize(("about", "grade", "prefix", "date", "ungraded", "average"), MOODLE)
def test_moodle_in_other_languages(about, grade, prefix, date, ungraded, average):
    imported = read(f"""
        {about},"{grade}/3,00","{prefix}1 /1,00","{prefix}2 /2,00"
        Ruiz,Ana,ana@example.org,ok,{date},"2,00","1,00","1,00"
        Vos,Bo,bo@example.org,ok,{date},-,"0,00",{ungraded}
        {average},,,,,"2,00 (1)","0,50 (2)","1,00 (1)"
    """)
    assert imported.answers["score"].tolist() == [1, 0, 0.5]
    assert imported.answers["question"].tolist() == ["Q1", "Q1", "Q2"]
    assert set(imported.answers["time"]) == {pd.Timestamp("2026-03-02 09:58")}
    assert set(imported.students.loc["ana@example.org", "name"].split()) == {"Ana", "Ruiz"}


def test_moodle_lists_those_who_have_not_started():
    imported = read("""
        Nom,Prénom,Statut,Commencé,Terminé,Note/2,Q. 1 /1,Q. 2 /1
        Ruiz,Ana,Terminée,2 mars 2026 09:58,2 mars 2026 10:05,1,1,0
        Vos,Bo,-,-,-,-,-,-
        Moyenne globale,,,,,1,1,0
    """)
    assert (imported.layout, list(imported.students.index)) == (
        "Moodle quiz",
        ["Ana Ruiz", "Bo Vos"],
    )


def test_a_name_that_was_left_worth_a_point_is_still_the_name():
    assert scores("""
        Timestamp,Name,Name [Score],Q,Q [Score]
        2026/04/14 11:51:09,Ana,0.00 / 1,a,1.00 / 1
    """) == {"Ana": [1]}


def test_moodle_without_addresses_or_question_columns():
    rows = [row[:2] + row[3:] for row in rows_of("moodle_grades_de.csv")]
    assert counts(as_csv(rows)) == counts(FIXTURES / "moodle_grades_de.csv")
    with pytest.raises(LogError, match=r"no per-question marks.*Marks for each question"):
        read_file(as_csv(row[:7] for row in rows))


@pytest.mark.parametrize(
    ("stamp", "name", "score", "time"),
    [
        ("Marca temporal", "Nombre y apellidos", "Puntuación", "2026/04/14 1:51:09 p. m."),
        ("Zeitstempel", "Wie heißt du?", "Punktzahl", "2026/04/14 1:51:09 PM"),
        ("Horodateur", "Ton prénom", "Score", "14/04/2026 13:51:09"),
        ("Carimbo de data/hora", "Aluno(a)", "Pontuação", "2026/04/14 1:51:09 da tarde"),
        ("タイムスタンプ", "氏名を入力してください", "スコア", "2026/04/14 1:51:09 午後"),
        ("Aikaleima", "Kuka olet?", "Pisteet", "14.4.2026 13:51:09"),
    ],
)
def test_google_forms_in_other_languages(stamp, name, score, time):
    imported = read(f"""
        {stamp},Total,{name},{name} [{score}],{name} [F],Q,Q [{score}],Q [F],Q,Q [{score}],Q [F]
        {time},"1,00 / 3",Ana Ruiz,-- / 0,,3 / 4,"1,00 / 1",,,"0,00 / 2",
        {time},"1,00 / 3",Bo Vos,-- / 0,,1 / 4,"0,00 / 1",,Lima,"1,00 / 2",
    """)
    answers = imported.answers
    assert answers[["student", "question", "score"]].to_numpy().tolist() == [
        ["Ana Ruiz", "Q", 1],
        ["Bo Vos", "Q", 0],
        ["Bo Vos", "Q (2)", 0.5],
    ]
    assert set(answers["time"]) == {pd.Timestamp("2026-04-14 13:51:09")}


def test_an_anonymous_form_asks_who_is_who():
    assert refusal("""
        Timestamp,Total score,Name a prime,Name a prime [Score],Name a prime [Feedback]
        2026/04/14 11:51:09,1.00 / 1,seven,1.00 / 1,
        2026/04/14 11:52:09,0.00 / 1,nine,0.00 / 1,
    """).choice == "columns"  # fmt: skip


def test_a_key_marks_the_sheet_behind_a_google_form():
    text = (FIXTURES / "refuse_google_sheet_total_only.csv").read_text(encoding="utf-8")
    assert len(refusal(text).options) == 4
    marked = scores(text, key=["21", "6,5", "0.7", "9"])
    assert marked["ilsa.varnholt@example.org"] == [1, 1, 0, 1]


@pytest.mark.parametrize(
    ("about", "name", "points", "feedback"),
    [
        ("Email,Name", "Your name", "Points - ", "Feedback - "),
        ("Email,Name", "Name2", "Points - ", "Feedback - "),
        ("Correo electrónico,Nombre", "Nombre completo", "Puntos: ", "Comentarios: "),
        ("E-Mail,Name", "Vor- und Nachname", "Punkte – ", "Feedback – "),
        ("メール,名前", "氏名", "点数 - ", "フィードバック - "),
        ("E-posta,Ad", "Adınız", "Puan - ", "Geri Bildirim - "),
    ],
)
def test_anonymous_microsoft_forms(about, name, points, feedback):
    asked = ",".join(f"{q},{points}{q},{feedback}{q}" for q in (name, "Ratio: 2:3", "Hard one"))
    text = f"""
        ID,Start,End,{about},Total,{asked}
        1,2026-05-04 10:02,2026-05-04 10:09,anonymous,,2,Ana Ruiz,0,,a,2,,b,0,
        2,2026-05-04 10:03,2026-05-04 10:09,anonymous,,1,Bo Vos,0,,c,1,Nearly,,0,
        3,2026-05-04 10:04,2026-05-04 10:09,anonymous,,0,ana  ruiz,0,,d,0,,e,0,
    """
    assert scores(text, namesakes="retakes") == {"Ana Ruiz": [1, 0, 0, 0], "Bo Vos": [0.5]}
    assert scores(text, full_marks={"Ratio: 2:3": 4}, namesakes="retakes")["Bo Vos"] == [0.25]


def test_canvas_gradebook_in_german():
    assert scores("""
        Teilnehmer*in;ID;SIS-Benutzer-ID;Abschnitt;Test 1 (81);Umfrage (82);Test 2 (83);Endnote
        Mögliche Punkte;;;;2,00;0,00;1,00;(schreibgeschützt)
        Ruiz, Ana;7;;A;1,00;0,00;k. A.;50,00
        Ruiz, Ana;8;;A;2,00;0,00;1,00;100,00
        Testteilnehmer;9;;A;2,00;;;100,00
    """) == {"7": [0.5], "8": [1, 1]}


def test_canvas_analysis_in_spanish_with_a_survey_question():
    imported = read("""
        nombre,id,sección,enviado,701: ¿2+2?,1.0,702: ¿Te gustó?,0.0,n correctas,puntaje
        Ana Ruiz,7,A,2026-02-12 16:02:27 UTC,4,1.0,sí,0.0,1,1.0
    """)
    assert imported.answers["question"].tolist() == ["701: ¿2+2?"]
    assert imported.left_out["reason"][0] == "702: ¿Te gustó?: no marks, or worth 0"
    assert imported.students.loc["7"].tolist() == ["Ana Ruiz", "", "7", "A", ""]


@pytest.mark.parametrize(
    "headers",
    [
        "Número de pregunta,Pregunta,Respuesta 1,Respuesta 2,Respuesta 3,Respuesta 4,Respuesta 5,"
        "Respuesta 6,Respuestas correctas,Tiempo,Jugador,Respuesta,Estado,Correcto,Incorrecto",
        "Kérdésszám,Kérdés,Válasz 1,Válasz 2,Válasz 3,Válasz 4,Válasz 5,Válasz 6,Helyes válaszok,"
        "Idő,Játékos,Adott válasz,Állapot,Helyes,Helytelen",
    ],
)
def test_kahoot_in_other_languages(headers):
    _, *rows = rows_of("kahoot_report_newer.xlsx")
    workbook = as_xlsx([[*headers.split(","), "P", "T"], *rows])
    assert counts(workbook) == counts(FIXTURES / "kahoot_report_newer.xlsx")


def test_kahoot_has_plain_wording_and_the_date_of_the_game():
    answers = read_file(FIXTURES / "kahoot_report.xlsx").answers
    assert answers["question"].unique()[1] == "Q2: Round 6.48 to one decimal place"
    assert set(answers["time"]) == {pd.Timestamp("2026-03-12")}


def test_assistments_joins_skills_and_sorts_by_number():
    answers = read("""
        order_id,user_id,problem_id,correct,skill_id,skill_name
        10,1,b,1,5,Area
        9,1,a,0,5,Area
        10,1,b,1,6,
        10,1,b,1,6,
    """).answers
    assert answers[["question", "skill"]].to_numpy().tolist() == [["a", "Area"], ["b", "Area~~6"]]


def test_datashop_steps_may_start_with_a_quotation_mark():
    header = "Anon Student Id\tProblem Name\tStep Name\tCorrect First Attempt\tKC(Default)"
    answers = read(f'{header}\ns\tP\t"x"+1\t1\ta~~b\ns\tP\tx\t0\t\ns\tP\tX\t0\ta').answers
    assert answers["question"].tolist() == ['P: "x"+1', "P: x", "P: X"]


def test_judge_lists_newest_first_within_a_minute_too():
    assert scores("""
        When,Who,Problem,Verdict,Time
        2026-03-03 16:44,ana,A,Accepted,15
        2026-03-03 16:44,ana,A,Wrong answer on test 3,30
        2026-03-03 16:43,ana,A,In queue,0
        2026-03-03 16:41,ana,A,Compilation error,0
    """) == {"ana": [0, 0, 1]}


def test_an_unknown_verdict_is_asked_about():
    text = "user,problem,status\nana,A,AC\nana,B,WA\nana,B,TLE\nana,C,Frozen\nana,C,Pending"
    assert refusal(text).choice == "right"
    assert scores(text, right=["AC"]) == {"ana": [1, 0, 0, 0]}


def test_verdicts_in_a_judges_own_words():
    assert scores("""
        Author,Pro.ID,Judge Status
        u,1,Accepted
        u,2,Possible runtime error
        u,3,Segmentation Fault
        u,4,Judge Error
        u,5,Pending Judgement
    """) == {"u": [1, 0, 0]}


@pytest.mark.parametrize("outcome", ["First Attempt", "Outcome"])
def test_datashop_with_quoted_steps_and_joined_skills(outcome):
    rows = [
        ["Anon Student Id", "Problem Name", "Step Name", outcome, "KC (Default)"],
        ["s1", "P", 'x="3"', "correct", "a~~b"],
        ["s2", "P", 'x="3"', "hint", "a~~b"],
        ["s2", "P", "y", "hint", "a"],
    ]
    answers = read_file(as_csv(rows, delimiter="\t")).answers
    assert answers["question"].tolist() == ['P: x="3"', 'P: x="3"', "P: y"]


def test_canvas_gradebook_with_its_id_header_translated():
    assert scores("""
        Étudiant;Identifiant;ID de connexion SIS;Aires (8801)
        Points possibles;;;2,00
        Ruiz, Ana;51;aruiz;1,00
    """) == {"51": [0.5]}


ESSAY = "Warm air rises and then it cools"


def canvas(incorrect):
    return f"""
        name,id,701: 2+2?,1.0,702: Explain.,3.0,n correct,n incorrect,score
        Ana Ruiz,7,4,1.0,{ESSAY},0.0,1,{incorrect},1.0
        Bo Vos,8,5,0.0,{ESSAY} down,0.0,0,{incorrect + 1},0.0
    """


def test_an_essay_that_canvas_does_not_count_as_wrong_awaits_its_mark():
    assert scores(canvas(incorrect=0)) == {"7": [1], "8": [0]}
    assert scores(canvas(incorrect=1)) == {"7": [1, 0], "8": [0, 0]}


def test_an_essay_on_which_a_form_gives_everyone_nothing_is_asked_about():
    text = f"Name,Sum,Points - Sum,Why,Points - Why\nAna Ruiz,4,1,{ESSAY},0"
    assert refusal(text).options == ("Points - Why",)
    assert scores(text, roles={"Points - Why": "unused"}) == {"Ana Ruiz": [1]}
    assert scores(text, roles={"Points - Why": "mark"}) == {"Ana Ruiz": [1, 0]}


def test_options_that_are_pictures_leave_no_text_and_are_no_skips():
    assert scores("name,id,701: Which?,1.0\nAna,7,,1.0\nBo,8,,0.0") == {"7": [1], "8": [0]}


def test_guessed_maxima_are_said_to_be_guesses():
    assert read("Name,Why,Points - Why\nAna Ruiz,So,1").guesses == (
        'Full marks are a guess for "Why".',
    )
    gradebook = read("Student,ID,Essay (88)\nPoints Possible,,20.00\nAna Ruiz,7,4.0\nBo Vos,8,3.0")
    assert (gradebook.answers["score"].tolist(), len(gradebook.guesses)) == ([1, 0.75], 1)


def test_an_answer_is_not_taken_for_a_name():
    text = "Timestamp,Email,Score,Capital?\n2026-04-14 11:50,a@example.org,1 / 1,Paris"
    assert scores(text, key=["Paris"]) == {"a@example.org": [1]}


def test_moodle_with_its_own_numbers_negative_marks_and_na_for_nothing():
    imported = read("""
        Surname,First name,ID number,Email address,Grade/3.00,Q. 1.1 /1.00,Q. 2(a) /1.00,Q. B /1.00
        Ruiz,Ana,NA,ana@example.org,1.00,'-0.33,1.00,0.00
        Vos,Bo,NA,bo@example.org,3.00,1.00,1.00,1.00
        Overall average,NA,NA,NA,2.00,0.33,1.00,0.50
    """)
    assert imported.answers["question"].unique().tolist() == ["Q1.1", "Q2(a)", "Q. B"]
    assert imported.answers["score"].tolist() == [0, 1, 1, 1, 0, 1]
    assert len(imported.students) == 2


def test_moodle_marks_that_were_rounded_away():
    with pytest.raises(LogError, match="Decimal places"):
        read("""
            Name,Started,Completed,Grade/3,Q. 1 /0,Q. 2 /1
            Ana Ruiz,2026-03-02 09:58,2026-03-02 10:05,1,0,1
        """)


RESPONSES = """
    Name,Email,Grade/1.00,Question 1,Response 1,Right answer 1
    Ana Ruiz,a@example.org,1.00,Half of 8?: 4; 2,4,4
    Bo Vos,b@example.org,{},Half of 8?: 2; 4,four,4
    Cy Ilk,c@example.org,1.00,Twice 3?,6,6
"""


def test_moodles_random_questions_go_by_their_wording_whatever_the_order_of_options():
    questions = read(RESPONSES.format("0.00")).answers["question"].tolist()
    assert questions == ["Half of 8?: 4; 2", "Half of 8?: 4; 2", "Twice 3?"]


def test_moodle_responses_that_do_not_give_its_grades_are_not_trusted():
    assert "Grades report" in str(refusal(RESPONSES.format("1.00")))


def test_kahoot_players_may_be_numbers():
    header, *rows = rows_of("kahoot_report_newer.xlsx")
    at = header.index("Player")
    players = list(dict.fromkeys(row[at] for row in rows))
    numbered = [[*row[:at], str(players.index(row[at]) + 1), *row[at + 1 :]] for row in rows]
    assert counts(as_csv([header, *numbered])) == counts(FIXTURES / "kahoot_report_newer.xlsx")
