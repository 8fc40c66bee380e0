"""Finding all that a class holds on one student, and erasing it."""

from collections.abc import Collection, Iterable
from dataclasses import replace
from pathlib import PurePath

import numpy as np
import pandas as pd

from livekt_core.clock import TIME, written
from livekt_core.gradebook.attempts import local_times
from livekt_core.gradebook.book import Gradebook
from livekt_core.gradebook.entries import Person, PlacedFile
from livekt_core.gradebook.mentions import Mentions
from livekt_core.records import WITHDRAWN, Remembered
from livekt_core.text import fold, plain_words, unused


def held_on(book: Gradebook, student: str) -> dict[str, list]:
    """What each file said, superseded scores included, and what the teacher added."""
    aliases = book.aliases(student)
    return {
        "files": [
            {"file": file.name, **file.people[number]._asdict(), "answers": _answers(file, number)}
            for file in book.files
            for number, one in enumerate(file.students)
            if one in aliases
        ],
        "edits": [{detail: its} for (one, detail), its in book.edits.items() if one in aliases],
        "flag_marks": [{it.flag: it.verdict} for it in book.flag_verdicts if it.student in aliases],
    }


def namesakes(book: Gradebook, student: str, other: Gradebook) -> list[str]:
    """Those in `other` who may be `student`. A parent's address under another name is not."""
    names, emails = _names_and_emails(book, book.aliases(student))
    found = []
    for one, details in other.roster().items():
        known = [details, *(other.students[alias] for alias in other.aliases(one))]
        its_names = {_sorted_words(it.name) for it in known if "@" not in it.name} - {()}
        has_email = not emails.isdisjoint(fold(it.email) for it in known)
        if not names.isdisjoint(its_names) or (has_email and not (names and its_names)):
            found.append(one)
    return found


def ids_at_sites(book: Gradebook, student: str) -> list[str]:
    fetched = (file for file in book.files if file.origin.site)
    return sorted({person.id for person in _people(fetched, book.aliases(student))})


def titles_naming(book: Gradebook, student: str, class_name: str) -> dict[str, tuple[str, bool]]:
    """Each title with part of the student's name: what it would become, and whether it has all."""
    aliases, mentions = book.aliases(student), mentions_of(book, student)
    files = [_without(file, aliases) for file in book.files]
    quizzes = {quiz for file in files for quiz in file.quizzes}
    quizzes |= {book.catalogue.questions[one.question].home for it in files for one in it.asked}
    titles = [class_name, *(its for quiz, its in book.catalogue.titles.items() if quiz in quizzes)]
    for file in (file for file in files if file.people):
        titles += [PurePath(file.name).stem, file.title, *(one.heading for one in file.asked)]
    return {
        title: (scrubbed, mentions.from_content(title) != title)
        for title in dict.fromkeys(titles)
        if (scrubbed := mentions.from_title(title)) != title
    }


def erase(book: Gradebook, student: str, titles: Collection[str]) -> None:
    """Take the student out of every file, and their name out of all content and these `titles`."""
    aliases, mentions, catalogue = book.aliases(student), mentions_of(book, student), book.catalogue
    scrub = mentions.from_content

    def retitled(title: str) -> str:
        return mentions.from_title(title) if title in titles else title

    def scrubbed(file: PlacedFile) -> PlacedFile:
        name = PurePath(file.name)
        return replace(
            file,
            name=retitled(name.stem) + name.suffix,
            title=retitled(file.title),
            people=[
                one._replace(section=scrub(one.section), group=scrub(one.group))
                for one in file.people
            ],
            asked=[
                one._replace(
                    heading=retitled(one.heading),
                    label=scrub(one.label),
                    skill=scrub(one.skill),
                    wording=scrub(one.wording),
                    key=scrub(one.key),
                    drawn_as=scrub(one.drawn_as),
                )
                for one in file.asked
            ],
            responses=list(map(mentions.from_response, file.responses)),
            remembered=Remembered(),  # it may say that a row with their name is a pupil's
        )

    remainders = (_without(file, aliases) for file in book.files)
    book.files = [scrubbed(file) for file in remainders if file.people]
    for quiz, title in list(catalogue.titles.items()):
        if title in titles:
            catalogue.titles[quiz] = unused(retitled(title), catalogue.titles.values())
    for identity, one in list(catalogue.questions.items()):
        texts = {"label": one.label, "tag": one.tag, "true_key": one.true_key}
        catalogue.change(identity, **{name: its and scrub(its) for name, its in texts.items()})
    book.flag_verdicts = [mark._replace(flag=scrub(mark.flag)) for mark in book.flag_verdicts]
    book.edits = {key: its if key[1] == "name" else scrub(its) for key, its in book.edits.items()}
    book.drop_leftovers()


def mentions_of(book: Gradebook, student: str) -> Mentions:
    aliases = book.aliases(student)
    people = _people(book.files, aliases)
    codes = aliases | {code for person in people for code in (person.key, person.email, person.id)}
    others = [details.name for one, details in book.roster().items() if one != student]
    return Mentions(_names(book, aliases), codes, others)


def _people(files: Iterable[PlacedFile], students: set[str]) -> set[Person]:
    return {
        person
        for file in files
        for student, person in zip(file.students, file.people, strict=True)
        if student in students
    }


def _names(book: Gradebook, aliases: set[str]) -> set[str]:
    typed = {its for (one, it), its in book.edits.items() if one in aliases and it == "name"}
    return typed | {person.name for person in _people(book.files, aliases)}


def _names_and_emails(book: Gradebook, aliases: set[str]) -> tuple[set[tuple[str, ...]], set[str]]:
    names = {_sorted_words(name) for name in _names(book, aliases) if "@" not in name}
    return names - {()}, {fold(person.email) for person in _people(book.files, aliases)} - {""}


def _sorted_words(name: str) -> tuple[str, ...]:
    return tuple(sorted(plain_words(name)))


def _answers(file: PlacedFile, person: int) -> list[dict[str, object]]:
    own = file.answers[(file.answers["person"] == person) & (file.answers["score"] != WITHDRAWN)]
    times = written(pd.Series((local_times(own) + own["offset"]).view(TIME))).fillna("")
    return [
        {
            "question": file.asked[answer["asked"]].label,
            "score": float(answer["score"]),
            "time": time or None,
            "response": file.responses[answer["response"]],
        }
        for answer, time in zip(own, times, strict=True)
    ]


def _without(file: PlacedFile, students: set[str]) -> PlacedFile:
    """`file` without these students, or the questions and responses that were theirs alone."""
    staying = [number for number, one in enumerate(file.students) if one not in students]
    answers = file.answers[np.isin(file.answers["person"], staying)]
    answers["person"] = np.searchsorted(staying, answers["person"])
    asked, answers["asked"] = np.unique(answers["asked"], return_inverse=True)
    responses, answers["response"] = np.unique(answers["response"], return_inverse=True)
    return replace(
        file,
        people=[file.people[number] for number in staying],
        students=[file.students[number] for number in staying],
        asked=[file.asked[number] for number in asked],
        answers=answers,
        responses=[file.responses[number] for number in responses],
    )
