"""Generated classes, in every layout, give their own answers back or else a question."""

from collections import Counter
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from livekt_core.importing import ChoiceNeededError, Choices, read_file
from livekt_core.importing.combining import merge
from livekt_core.importing.reading import read_source
from tests.importing.helpers import as_csv, assert_every_cell_is_accounted_for
from tests.importing.layouts import LAYOUTS, OPTIONS, Item, Pupil, Quiz

PLAIN = [
    "Ana",
    "Bo",
    "Chidi",
    "Dara",
    "Emre",
    "Farah",
    "Goran",
    "Hana",
    "Ivo",
    "Jin",
    "Kofi",
    "Lena",
]
# Real names that are also words for a maximum, total, topic, key, heading, mark or absence.
AWKWARD = [
    "Max",
    "Von",
    "Suma",
    "Tema",
    "Key",
    "Mark",
    "Min",
    "Sen",
    "Na",
    "Si",
    "Ora",
    "Nota",
    "Zoë",
]
SURNAMES = [
    "Ruiz",
    "O'Neil",
    "Müller",
    "Li",
    "Key",
    "Marks",
    "Long",
    "De Vries",
    "Day",
    "Best",
    "Ng",
    "Child",
]
WORDINGS = [
    *("What is 12 / 4", "Name a prime", "Find the mean of 2, 4 and 9", "Total cost of 3 pens?"),
    *("Who wrote \"Emma\"?", "Ratio: 2:3 or 3:2", "Solve x = 2 - y", "Which is right?"),
    *("Which date is a leap day?", "Is 0.5 < 3/4", "Why " + "so very " * 20 + "long?"),
]  # fmt: skip


def make_quiz(random, first_names):
    count = random.randint(4, 12)
    names = zip(random.sample(first_names, count), random.sample(SURNAMES, count), strict=True)
    pupils = [Pupil(first, last, 101 + n) for n, (first, last) in enumerate(names)]
    wordings = random.sample(WORDINGS, random.randint(3, 6))
    items = [Item(one, random.randint(1, 3), random.choice(OPTIONS)) for one in wordings]
    chosen = [[random.choice([*OPTIONS, item.key, item.key, ""]) for item in items] for _ in pupils]
    # Somebody gets each question right and somebody wrong, or no file could say how it is marked.
    for n, item in enumerate(items):
        right, wrong = random.sample(chosen, 2)
        right[n], wrong[n] = item.key, random.choice(OPTIONS.replace(item.key, ""))
    return Quiz(pupils, items, chosen)


def assert_reads_back(quiz, layout, rows):
    imported = read_file(as_csv(rows))
    log, keeps = merge([imported]), layout.keeps
    assert imported.layout == layout.name
    assert_every_cell_is_accounted_for(rows)

    def pupil_called(student):
        told = " ".join([student, *imported.students.loc[student]])
        (found,) = [
            one for one in quiz.pupils if str(one.number) in told or one.first == told.split()[0]
        ]
        return found

    by_pupil = log.answers.groupby("student")
    found = {
        pupil_called(student): Counter(zip(own["score"], own["response"], strict=True))
        for student, own in by_pupil
    }
    wanted = {
        pupil: Counter(
            (float(points > 0), its * ("response" in keeps)) for *_, its, points in answers if its
        )
        for pupil, answers in quiz.sittings()
    }
    assert found == {pupil: answers for pupil, answers in wanted.items() if answers}

    kept = [detail for detail in ("wording", "full_marks", "key") if detail in keeps]
    right = log.answers.groupby("question")["correct"].sum()
    found = [(right[id_], *details[kept]) for id_, details in log.questions.iterrows()]
    wanted = [
        (
            sum(row[n] == key for row in quiz.chosen),
            *map({"wording": text, "full_marks": worth, "key": key}.get, kept),
        )
        for n, (text, worth, key) in enumerate(quiz.items)
    ]
    assert sorted(found) == sorted(wanted)


@pytest.mark.parametrize("name", LAYOUTS)
@pytest.mark.parametrize("seed", range(3))
def test_an_ordinary_class_needs_no_question(name, seed):
    quiz, layout = make_quiz(Random(seed), PLAIN), LAYOUTS[name]
    assert_reads_back(quiz, layout, list(layout.write(quiz)))


@settings(max_examples=150)
@given(
    st.sampled_from([*LAYOUTS, *["ticks_by_first_name", "marks_with_maxima_and_totals"] * 8]),
    st.integers(),
)
def test_awkward_names_give_the_answers_or_a_question_about_their_row(name, seed):
    quiz, layout = make_quiz(Random(seed), [*AWKWARD, *PLAIN[:6]]), LAYOUTS[name]
    rows = list(layout.write(quiz))
    asked = read_source(as_csv(rows), "file.csv", Choices()).outcome
    if not isinstance(asked, ChoiceNeededError):
        assert_reads_back(quiz, layout, rows)
        return
    assert asked.choice == "rows"
    line = rows[0] if name == "pupils_along_the_top" else [row[0] for row in rows]
    assert line[int(asked.options[0]) - 1].split()[0] in AWKWARD
