"""The words that head a column or label a row, in the languages that we know.

Spaces, case, accents and punctuation do not matter, so "user_id" also finds "User ID".
Where a file has several headers from one list, the earliest in the list wins.
"""

import re
from collections.abc import Sequence

from livekt_core.importing.cells import words_in
from livekt_core.text import plain


def key(text: str) -> str:
    return "".join(words_in(text))


def ranked(words: str) -> dict[str, int]:
    return {word: rank for rank, word in enumerate(dict.fromkeys(map(key, words.split())))}


_STUDENT = """
    student pupil learner user player participant child candidate respondent
    schüler schülerin schüler_in schüler_innen lernende teilnehmer spieler benutzer sus
    élève étudiant étudiante apprenant joueur utilisateur alumno alumna alumno_a alumnado
    estudiante usuario jugador aluno aluna aluno_a estudante utilizador jogador alunno alunna
    studente allievo utente giocatore leerling cursist speler gebruiker elev oppilas uczeń žák
    öğrenci ученик студент 生徒 児童 学生 学習者 受験者 プレイヤー ユーザー ユーザ 학생
    students pupils learners players children élèves alumnos estudiantes alunos alunni leerlingen
"""
STUDENT = ranked(_STUDENT)
# These mean the student only where nothing else does.
STAND_IN = ranked("who author team person kind")
STUDENT_ID = ranked(
    " ".join(f"{who}_{what}" for what in ("id", "number", "no", "code") for who in STUDENT)
    + " "
    + " ".join(f"id_{link}{who}" for link in ("", "de", "del", "do") for who in STUDENT)
    + """
    anon_student_id sid uid uin upn id_number sis_user_id sis_id admission_number admission_no
    roll_number roll_no username login handle matrikelnummer id_nummer schülernummer benutzername
    numéro_d_identification identifiant nom_d_utilisateur número_de_id nombre_de_usuario matrícula
    número_de_identificação nome_de_usuário codice_identificativo matricola leerlingnummer
    studentnummer gebruikersnaam 学籍番号 学生番号 生徒番号 IDナンバ ユーザ名 ユーザー名 学号 학번
    IDナンバー numer_id número_id numéro_étudiant numer_indeksu
    """
)
# Canvas's own number for a student. Elsewhere, a bare "ID" may as well number the rows.
BARE_ID = ranked("id identifiant identificador identificativo identyfikator")
NAME = ranked(
    """
    full_name name names nickname display_name vollständiger_name name_vorname vor_und_nachname
    nom_complet nom_prénom nom_et_prénom prénom_nom prénom_et_nom nom nombre_completo
    nombre_y_apellidos apellidos_y_nombre apellidos_y_nombres nombre nome_completo nome_e_cognome
    cognome_e_nome nominativo nome naam volledige_naam namn navn nimi imię_i_nazwisko ad_soyad
    nazwisko_i_imię nama nama_lengkap фио 氏名 名前 生徒名 児童名 生徒氏名 なまえ 姓名 이름 성명
    """
    + " ".join(f"{who}_name {who}_s_name name_of_{who} naam_{who}" for who in STUDENT)
    + " "
    + " ".join(
        f"{name_of}_{who}"
        for name_of in ("nom_de_l", "nombre_del", "nome_do", "nome")
        for who in STUDENT
    )
)
FIRST_NAME = ranked("""
    first_name forename given_name first vorname prénom nombres primeiro_nome nome_próprio
    voornaam roepnaam förnamn fornavn etunimi imię имя 名 student_first_name pupil_first_name
""")
LAST_NAME = ranked("""
    last_name surname family_name last nachname familienname nom_de_famille apellido apellidos
    sobrenome apelido cognome achternaam efternamn etternavn efternavn sukunimi nazwisko фамилия 姓
    student_last_name pupil_last_name student_surname pupil_surname
""")
# In a question such as "What is your name?", these give a name away, unless it is someone else's.
NAME_HINT = ranked("""
    name names surname vorname nachname nom prénom nombre apellidos apellido nome sobrenome
    cognome naam voornaam achternaam namn navn nimi imię nazwisko heißt llamas appelles chiami
    forename 氏名 名前 なまえ 姓名 이름
""")
# Before one of those, these leave it the pupil's own: "Preferred name", but not "Shape name".
OWN = ranked("""
    your student pupil preferred legal first last given family second dein ton votre tu su seu tuo
""")
SOMEONE_ELSE = ranked("""
    teacher tutor parent guardian school class grader quiz test file lehrer lehrkraft eltern
    schule professeur enseignant école profesor docente padre madre colegio professor escola
    insegnante scuola leraar ouder problem question skill step assignment partner team group
""")
ROW_NUMBER = ranked("""
    no nr n nº num number row seat card_number lfd_nr nummer numéro número 番号 出席番号 序号 번호
""")
SECTION = ranked("""
    section sections class class_name period form homeroom set cohort klasse kurs abschnitt classe
    sección clase curso turma seção sezione klas sectie klass クラス 組 セクション 班级 반
""")
GROUP = ranked("group groups subgroup gruppe gruppen groupe grupo gruppo groep grupp グループ 班")
ROLE = ranked("role rolle rôle rol ruolo")
STAFF = ranked("staff teacher instructor tutor ta admin observer lehrer enseignant profesor docent")
TEST_STUDENT = ranked("""
    student_test test_student testteilnehmer teststudent étudiant_test test_étudiant
    estudiante_de_prueba prueba_estudiante_de aluno_de_teste studente_di_prova testcursist
    テスト受講生 テスト受講者
""")

_QUESTION = """
    question problem item task exercise frage aufgabe exercice problème pregunta ejercicio problema
    questão pergunta exercício domanda quesito esercizio vraag opgave fråga uppgift spørsmål oppgave
    kysymys pytanie zadanie otázka soru вопрос задание 問題 設問 質問 問 题目 문제 문항
"""
QUESTION_WORD = ranked(_QUESTION)
QUESTION = ranked(
    " ".join(
        f"{word}_{what}"
        for what in ("id", "code", "", "number", "no", "nr", "name", "title", "index", "text")
        for word in QUESTION_WORD
    )
    + " "
    + " ".join(
        f"{what}_{link}{word}"
        for what in ("id", "número", "nº", "n")
        for link in ("", "de", "dela", "da")
        for word in QUESTION_WORD
    )
    + """
    qid q questions content_id id_of_submission_task fragennummer fragenummer vraagnummer
    pro_id prob_id 問題番号 質問番号
    """
)
WORDING = ranked("wording question_text question_wording q_text prompt fragetext énoncé enunciado")
PART = ranked("part subpart sub_question teil teilaufgabe partie apartado parte onderdeel 小問")
QUIZ = ranked("""
    quiz quiz_name quiz_id test test_name assessment assignment exam worksheet contest contest_id
    cuestionario examen prueba prova verifica toets テスト
""")
SKILL = ranked("""
    skill_name skill skills topic topics kc kc_default kc_name knowledge_component concept concepts
    standard objective learning_objective strand tags tag skill_id topic_id kc_id concept_id
    kompetenz thema fertigkeit lernziel compétence compétences thème notion habilidad competencia
    destreza tema habilidade tópico assunto competenza abilità argomento vaardigheid onderwerp
    leerdoel ämne emne umiejętność temat тема навык 単元 スキル 分野 観点 技能 知识点
""")
CORRECT = ranked("""
    correct is_correct correctness answered_correctly was_correct correct_incorrect right is_right
    right_wrong correct_first_attempt first_attempt success outcome verdict result
    richtig korrekt richtig_falsch ergebnis juste réussi réussite résultat correcto correcta acierto
    resultado correto correta certo acerto acertou corretto corretta giusto esito risultato goed
    juist goed_fout resultaat rätt riktig oikein poprawne poprawna wynik верно результат
    正誤 正解 結果 判定 正确 정답
""")
SCORE = ranked("""
    score points mark marks grade points_earned earned marks_awarded score_percent percent
    percentage punkte punktzahl bewertung note puntos puntuación puntaje calificación nota pontos
    pontuação punti punteggio voto punten cijfer poäng poeng pisteet punkty баллы
    得点 点数 スコア 評点 分数 점수 erreichte_punkte points_obtenus puntos_obtenidos pontos_obtidos
    behaalde_punten
""")
OUT_OF = ranked(
    """
    out_of max maximum max_score max_points max_marks max_mark maximum_score maximum_points
    maximum_marks maximum_mark points_possible possible_points possible marks_available
    available_marks available full_marks marks_possible total_possible max_possible worth
    max_punkte maximale_punkte maximalpunkte höchstpunktzahl maximale_punktzahl maximalpunktzahl
    max_punktzahl mögliche_punkte erreichbare_punkte von barème sur points_max note_max
    note_maximale máximo máx puntos_posibles puntuación_máxima puntaje_máximo nota_máxima valor
    pontos_possíveis pontuação_máxima cotação massimo punteggio_massimo punti_max max_punten
    maximale_score maximumscore maxpoäng 配点 満点 满分 배점
    """
    + " ".join(f"{score}_max max_{score} maks_{score}" for score in SCORE)
)
RESPONSE = ranked("""
    answer response given_answer student_answer submitted_answer antwort réponse respuesta resposta
    risposta antwoord svar 回答 解答
""")
# Headers for what a pupil picked, which unlike those above never stand in for a missing mark.
CHOSEN = ranked("""
    choice chosen option chosen_option selected_option option_chosen chosen_answer selected_answer
    answer_given pupil_answer student_response
""")
ANSWERS = ranked("answers antworten réponses respuestas respostas risposte antwoorden")
KEY = ranked("""
    key answer_key correct_answer correct_answers right_answer right_answers solution solutions
    mark_scheme lösung lösungen lösungsschlüssel richtige_antwort corrigé clé bonne_réponse
    bonnes_réponses clave solución respuesta_correcta respuestas_correctas gabarito chave soluzione
    soluzioni chiave risposta_corretta sleutel antwoordsleutel juiste_antwoord facit 正答 模範解答
""")
TIMESTAMP = ranked("""
    timestamp zeitstempel horodateur horodatage marca_temporal marca_de_tiempo carimbo_de_data_hora
    informazioni_cronologiche tijdstempel tidsstämpel タイムスタンプ 时间戳记 타임스탬프
""")
DATE = ranked(
    " ".join(TIMESTAMP)
    + """
    datetime date_time submit_time submitted submitted_at submission_date submission_time
    answered_at created_at creation_time_seconds start_time unix_time ts zeitpunkt 日時
    date day when datum fecha data dato дата 日付 日期
"""
)
CLOCK = ranked("time zeit uhrzeit heure hora ora tijd tid 時刻 時間")
ORDER = ranked("order_id run_id submission_id order")

# One of these anywhere in a label marks it as a sum or an average.
TOTAL = ranked("""
    total totals subtotal average avg overall summe gesamt gesamtpunktzahl gesamtpunkte
    durchschnitt gesamtdurchschnitt mittelwert moyenne totaux promedio totales totale totaal
    gemiddelde totalt razem średnia итого 合計 平均 計 総合 平均点 合計点 总分 합계 평균
""")
# These do so only if the label holds nothing but them and filler: "Sum" is a name too.
SUMMARY = ranked(
    " ".join([*SCORE, *TOTAL])
    + """
    sum mean median mode count correct right wrong incorrect errors pct rate facility difficulty
    minimum highest lowest stdev sd deviation rank result level richtig falsch fehler prozent
    schnitt ergebnis somme pourcentage réussite résultat suma media aciertos errores porcentaje
    resultado soma acertos percentagem porcentagem somma percentuale risultato som goed fout
    procent resultaat summa 正答率 正答数 正解数 正解率 順位
"""
)
FILLER = ranked("""
    class group of the per by number no out raw final current unposted standard question answers
    test quiz der klasse anzahl de la du classe clase del da turma della klas aantal in
""")
# Things that teachers note beside a pupil's marks.
NOT_A_QUESTION = ranked("""
    comment comments notes remark remarks feedback gender sex age dob date_of_birth birthday year
    year_group attendance present absent late sen send eal ell iep pp fsm pupil_premium target
    predicted pass passed pass_fail status state attempt duration time_taken teacher version house
    calculator consent answered
    email email_address kommentar bemerkung bemerkungen geschlecht alter anwesend bestanden
    commentaire commentaires remarque remarques appréciation sexe présent comentario comentarios
    observaciones sexo edad asistencia aprobado observações idade commento commenti sesso età
    opmerking opmerkingen geslacht leeftijd 備考 コメント 性別 出欠 学年 年
""")

_PART = r"\d{1,3}(?:[.\-_ ]?(?:\d{1,2}|[a-z]{1,3}|\(\w{1,3}\))){0,2}[.):]?"
_NAMED_LABEL = re.compile(
    rf"(?:q|qu|qn|ex|{'|'.join(QUESTION_WORD)})[.\-_ #]{{0,3}}{_PART}(?:[ :\-–].*)?|第?\d+[問题題]"
)
_ABBREVIATED = "[a-z]|nr|no|aufg|exo|ej|preg|es|vr|opg|uppg|zad"
_SHORT_LABEL = re.compile(rf"(?:{_ABBREVIATED})?[.\-_ #]{{0,2}}{_PART}|\(\d{{1,3}}\)")


def is_named_label(text: str) -> bool:
    """Whether `text` is like "Q1" or "Aufgabe 2b", and so could be no pupil's name or id."""
    return bool(_NAMED_LABEL.fullmatch(plain(text[:200])))


def is_label(text: str) -> bool:
    """Whether `text` is like "Q1", "2b" or "A3"."""
    return is_named_label(text) or bool(_SHORT_LABEL.fullmatch(plain(text[:200])))


def is_person(header_key: str) -> bool:
    lists = (STUDENT, STUDENT_ID, NAME, FIRST_NAME, LAST_NAME)
    return any(header_key in headers for headers in lists)


def is_summary(text: str) -> bool:
    """Whether `text` labels a total, an average or the like."""
    words = [word for word in words_in(text) if not word.isdigit()]
    telling = [word for word in words if word not in FILLER]
    if any(word in TOTAL for word in words):
        return True
    return all(word in SUMMARY for word in telling) and bool(telling or "%" in text or "Σ" in text)


def is_total_row(row: Sequence[str]) -> bool:
    """Whether `row` is like "Total, , 14", which teachers add under any tool's export."""
    label, *rest = list(filter(None, row)) or [""]
    has_only_figures = not any(map(str.isalpha, "".join(rest)))
    parts = set(words_in(label[:100])) - FILLER.keys()
    says_total = parts <= SUMMARY.keys() and not parts.isdisjoint(TOTAL)
    return says_total and has_only_figures and len(rest) < len(row) - 1
