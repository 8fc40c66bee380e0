"""Writes a class whose answers are known in each layout that LiveKT reads.

A writer takes a `Quiz` and returns rows. Its decorator says what the layout can hold.
"""

from dataclasses import dataclass
from typing import NamedTuple

OPTIONS = "ABCD"


class Pupil(NamedTuple):
    first: str
    last: str
    number: int

    @property
    def name(self):
        return f"{self.first} {self.last}"

    @property
    def email(self):
        return f"p{self.number}@example.org"


class Item(NamedTuple):
    wording: str
    worth: int
    key: str


@dataclass(frozen=True)
class Quiz:
    """`chosen[pupil][item]` is an option, or empty where it was skipped."""

    pupils: list[Pupil]
    items: list[Item]
    chosen: list[list[str]]

    def sittings(self):
        """Each pupil, with the number, item, option and points of each question."""
        for pupil, options in zip(self.pupils, self.chosen, strict=True):
            answers = enumerate(zip(self.items, options, strict=True), 1)
            yield pupil, [(n, one, its, one.worth * (its == one.key)) for n, (one, its) in answers]

    def numbered(self):
        return list(enumerate(self.items, 1))

    @property
    def total(self):
        return sum(item.worth for item in self.items)


class Layout(NamedTuple):
    write: object
    name: str
    keeps: set[str]  # of "response", "wording", "key" and "full_marks"


LAYOUTS = {}


def layout(name, keeps=""):
    def register(write):
        LAYOUTS[write.__name__] = Layout(write, name, set(keeps.split()))
        return write

    return register


def flat(groups):
    return [cell for group in groups for cell in group]


def when(pupil):
    return f"2026-03-17 09:{pupil.number % 60:02}:00"


def earned(answers):
    return sum(points for *_, points in answers)


@layout("Grid of marks")
def ticks_by_first_name(quiz):
    yield ["Pupil", *(f"Q{n}" for n, _ in quiz.numbered())]
    for pupil, answers in quiz.sittings():
        yield [pupil.first, *(its and "✗✓"[points > 0] for *_, its, points in answers)]


@layout("Grid of marks", "full_marks")
def marks_with_maxima_and_totals(quiz):
    yield ["Year 8 test"]
    yield ["Name", *(f"Q{n}" for n, _ in quiz.numbered()), "Total"]
    yield ["Out of", *(item.worth for item in quiz.items), quiz.total]
    for pupil, answers in quiz.sittings():
        yield [
            pupil.first,
            *(points if its else "abs" for *_, its, points in answers),
            earned(answers),
        ]


@layout("Grid of marks", "response key wording")
def plickers(quiz):
    yield [
        "Card Number",
        "First name",
        "Last Name",
        "Correct",
        *(one.wording for one in quiz.items),
    ]
    yield ["", "", "", "", *(item.key for item in quiz.items)]
    for card, (pupil, answers) in enumerate(quiz.sittings(), 1):
        right = sum(points > 0 for *_, points in answers)
        yield [card, pupil.first, pupil.last, right, *(its or "-" for *_, its, _ in answers)]


@layout("Grid of marks")
def pupils_along_the_top(quiz):
    sittings = list(quiz.sittings())
    yield ["", *(pupil.name for pupil, _ in sittings)]
    for n, _ in quiz.numbered():
        yield [f"Q{n}", *(its[n - 1][2] and int(its[n - 1][3] > 0) for _, its in sittings)]


@layout("Long table", "response key wording full_marks")
def long_table(quiz):
    yield ["student", "question", "question text", "response", "key", "score", "out of"]
    for pupil, answers in quiz.sittings():
        for n, item, its, points in answers:
            yield [
                pupil.name,
                f"Q{n}",
                item.wording,
                its,
                item.key,
                points if its else "",
                item.worth,
            ]


@layout("Moodle quiz", "full_marks")
def moodle_grades(quiz):
    about = ["Last name", "First name", "Email address", "Started", f"Grade/{quiz.total}.00"]
    yield [*about, *(f"Q. {n} /{item.worth}.00" for n, item in quiz.numbered())]
    for pupil, answers in quiz.sittings():
        marks = (f"{points}.00" if its else "-" for *_, its, points in answers)
        yield [pupil.last, pupil.first, pupil.email, when(pupil), earned(answers), *marks]
    yield ["Overall average", "", "", "", *["0.50"] * (len(quiz.items) + 1)]


@layout("Moodle responses", "response key wording")
def moodle_responses(quiz):
    about = ["Nom", "Prénom", "Adresse de courriel", "Commencé", f"Note/{len(quiz.items)},00"]
    headers = (
        (f"Question {n}", f"Réponse {n}", f"Réponse correcte {n}") for n, _ in quiz.numbered()
    )
    yield [*about, *flat(headers)]
    for pupil, answers in quiz.sittings():
        cells = flat((item.wording, its or "-", item.key) for _, item, its, _ in answers)
        right = sum(points > 0 for *_, points in answers)
        yield [pupil.last, pupil.first, pupil.email, when(pupil), right, *cells]


@layout("Moodle gradebook")
def moodle_gradebook(quiz):
    items = [f"Test: Woche {n} (Prozent)" for n, _ in quiz.numbered()]
    yield [
        "Vorname",
        "Nachname",
        "E-Mail-Adresse",
        *items,
        "Kurs gesamt (Prozent)",
        "Zuletzt geladen",
    ]
    for pupil, answers in quiz.sittings():
        marks = (f"{100 * (points > 0)},00 %" if its else "-" for *_, its, points in answers)
        yield [pupil.first, pupil.last, pupil.email, *marks, "50,00 %", 1773740000]


@layout("Google Forms quiz", "response wording full_marks")
def google_forms(quiz):
    asked = ["Who are you?", *(item.wording for item in quiz.items)]
    yield [
        "Timestamp",
        "Username",
        *flat((one, f"{one} [Score]", f"{one} [Feedback]") for one in asked),
    ]
    for pupil, answers in quiz.sittings():
        cells = flat((its, f"{points}.00 / {item.worth}", "") for _, item, its, points in answers)
        yield [when(pupil), pupil.email, pupil.name, "-- / 0", "", *cells]


@layout("Microsoft Forms quiz", "response wording")
def microsoft_forms(quiz):
    headers = ((one, f"Points - {one}", f"Feedback - {one}") for one, _, _ in quiz.items)
    yield ["ID", "Start time", "Email", "Name", "Total points", *flat(headers)]
    for pupil, answers in quiz.sittings():
        cells = flat((its, points, "") for *_, its, points in answers)
        yield [pupil.number, when(pupil), pupil.email, pupil.name, earned(answers), *cells]


@layout("Canvas Student Analysis", "response wording full_marks")
def canvas_classic(quiz):
    headers = ((f"70{n}: {item.wording}", f"{item.worth}.0") for n, item in quiz.numbered())
    yield ["name", "id", "submitted", *flat(headers), "n correct", "n incorrect", "score"]
    for pupil, answers in quiz.sittings():
        right = sum(points > 0 for *_, points in answers)
        totals = [right, len(answers) - right, earned(answers)]
        yield [pupil.name, pupil.number, when(pupil), *flat(one[2:] for one in answers), *totals]


@layout("Canvas New Quizzes", "response wording")
def canvas_new_quizzes(quiz):
    headers = (("ID de elemento", "Tipo", item.wording, "Puntos", "Estado") for item in quiz.items)
    yield ["Nombre", "ID", "Enviado", *flat(headers), "Puntos posibles"]
    for pupil, answers in quiz.sittings():
        cells = flat(
            (6600 + n, "choice", its, points, "Calificado" if its else "Sin intentar")
            for n, _, its, points in answers
        )
        yield [pupil.name, pupil.number, when(pupil), *cells, quiz.total]


@layout("Canvas gradebook", "full_marks")
def canvas_gradebook(quiz):
    yield ["LastName", "FirstName", "ID", *(f"Quiz {n} (88{n})" for n, _ in quiz.numbered())]
    yield ["    Points Possible", "", "", *(f"{item.worth}.00" for item in quiz.items)]
    for pupil, answers in quiz.sittings():
        yield [
            pupil.last,
            pupil.first,
            pupil.number,
            *(its and f"{n}.00" for *_, its, n in answers),
        ]
    yield ["Student", "Test", 9999, *["1.00"] * len(quiz.items)]


@layout("Blackboard", "response wording full_marks")
def blackboard_by_question(quiz):
    group = ["Frage-ID", "Frage", "Antwort", "Mögliche Punkte", "Automatisch", "Manuell"]
    yield ["Benutzername", "Nachname", "Vorname", *group]
    for pupil, answers in quiz.sittings():
        turn = pupil.number % len(answers)  # a pool gives each pupil another order
        for place, (_, item, its, points) in enumerate(answers[turn:] + answers[:turn], 1):
            cells = [f"<p>{item.wording}</p>", its or "<Unanswered>", item.worth, 0, points or ""]
            yield [f"u{pupil.number}", pupil.last, pupil.first, f"Frage-ID {place}", *cells]


@layout("Blackboard", "response wording full_marks")
def blackboard_by_user(quiz):
    group = ["Question ID", "Question", "Answer", "Possible Points", "Auto Score", "Manual Score"]
    headers = ([f"{header} {n}" for header in group] for n, _ in quiz.numbered())
    yield ["Username", "Last Name", "First Name", *flat(headers)]
    for pupil, answers in quiz.sittings():
        cells = flat(
            (f"Question ID {n}", item.wording, its or "<Unanswered>", item.worth, points, "")
            for n, item, its, points in answers
        )
        yield [f"u{pupil.number}", pupil.last, pupil.first, *cells]


@layout("Brightspace attempts", "response wording full_marks")
def brightspace_attempts(quiz):
    yield [
        *("Org Defined ID", "Username", "FirstName", "LastName", "Attempt #", "Attempt Start"),
        *("Attempt End", "Section #", "Q #", "Q Type", "Q Title", "Q Text", "Bonus?"),
        *("Difficulty", "Answer", "Answer Match", "Score", "Out Of"),
    ]
    for pupil, answers in quiz.sittings():
        about = [
            pupil.number,
            f"u{pupil.number}",
            pupil.first,
            pupil.last,
            1,
            *[when(pupil)] * 2,
            "",
        ]
        for n, item, its, points in answers:
            for option in OPTIONS:
                tick = "Checked" if option == its else "UnChecked"
                yield [
                    *about,
                    n,
                    "MC",
                    "",
                    item.wording,
                    "FALSE",
                    1,
                    option,
                    tick,
                    points,
                    item.worth,
                ]


@layout("Brightspace grades", "full_marks")
def brightspace_grades(quiz):
    items = (f"Quiz {n} Points Grade <Numeric MaxPoints:{one.worth}>" for n, one in quiz.numbered())
    yield ["Username", "Last Name", "First Name", *items, "End-of-Line Indicator"]
    for pupil, answers in quiz.sittings():
        yield [
            f"#u{pupil.number}",
            pupil.last,
            pupil.first,
            *(its and n for *_, its, n in answers),
            "#",
        ]


@layout("ZipGrade", "response key")
def zipgrade(quiz):
    headers = ((f"Stu{n}", f"PriKey{n}", f"Points{n}", f"Mark{n}") for n, _ in quiz.numbered())
    yield ["QuizName", "FirstName", "LastName", "StudentID", "Possible Points", *flat(headers)]
    for pupil, answers in quiz.sittings():
        cells = flat((its, item.key, points, "XC"[points > 0]) for _, item, its, points in answers)
        yield ["Forces", pupil.first, pupil.last, pupil.number, quiz.total, *cells]


@layout("Open edX", "full_marks")
def open_edx(quiz):
    headers = ((f"Unit {n} (Earned)", f"Unit {n} (Possible)") for n, _ in quiz.numbered())
    yield ["Student ID", "Email", "Grade", *flat(headers)]
    for pupil, answers in quiz.sittings():
        cells = flat(
            (points if its else "Not Attempted", one.worth) for _, one, its, points in answers
        )
        yield [pupil.number, pupil.email, 0.5, *cells]


@layout("WeBWorK", "full_marks")
def webwork(quiz):
    yield ["SET NAME", "", "", *["Limits", "", ""] * len(quiz.items)]
    yield ["PROB NUMBER", "", "", *flat([n] * 3 for n, _ in quiz.numbered())]
    yield ["PROB VALUE", "", "", *flat((item.worth, "", "") for item in quiz.items)]
    yield [
        "STUDENT ID",
        "LAST NAME",
        "FIRST NAME",
        *["STATUS", "#corr", "#incorr"] * len(quiz.items),
    ]
    for pupil, answers in quiz.sittings():
        cells = flat((int(n > 0), int(n > 0), int(bool(its) and not n)) for *_, its, n in answers)
        yield [pupil.number, pupil.last, pupil.first, *cells]


@layout("iClicker", "response key")
def iclicker(quiz):
    yield ["Scoring", "Performance = 1", "Participation = 1"]
    yield [
        "Question",
        "",
        *flat((f"Question {n}|MC|16", "Score", "Time") for n, _ in quiz.numbered()),
    ]
    yield ["Start Time", "", *["10:00:05", "", ""] * len(quiz.items)]
    yield ["Correct Answer", "", *flat((item.key, "", "") for item in quiz.items)]
    for pupil, answers in quiz.sittings():
        yield [
            f"#{pupil.number:08}",
            "",
            *flat((its, its and 1 + (n > 0), 2.5) for *_, its, n in answers),
        ]


@layout("Kahoot", "response wording key")
def kahoot(quiz):
    yield [
        *("Question Number", "Question", *(f"Answer {n}" for n in range(1, 5)), "Correct Answers"),
        *("Time Allotted", "Player", "Answer", "Correct / Incorrect", "Correct", "Incorrect"),
    ]
    for pupil, answers in quiz.sittings():
        for n, item, its, points in answers:
            flags = ["Correct", 1, 0] if points else ["Incorrect", 0, 1]
            yield [f"{n} Quiz", item.wording, *OPTIONS, item.key, 20, pupil.first, its, *flags]


@layout("Gradescope", "wording full_marks")
def gradescope(quiz):
    items = (f"{n}: {item.wording} ({item.worth}.0 pts)" for n, item in quiz.numbered())
    yield ["Name", "SID", "Email", "Lateness (H:M:S)", *items]
    for pupil, answers in quiz.sittings():
        yield [
            pupil.name,
            pupil.number,
            pupil.email,
            "00:00:00",
            *(its and n for *_, its, n in answers),
        ]
