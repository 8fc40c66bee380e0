"""Finding all that is held on one student, and erasing it."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import replace
from functools import cache
from itertools import compress

import numpy as np
import pandas as pd

from livekt_core.importing.imported import Remembered
from livekt_core.importing.merging.names import unused
from livekt_core.importing.merging.records import Person, PlacedFile, question_id
from livekt_core.importing.times import written
from livekt_core.store.contents import Contents
from livekt_core.store.records import SavedClass

ERASED = "(erased)"
_WORD = re.compile(r"[^\W_]+")


def held_on(contents: Contents, student: str) -> dict[str, list]:
    """What each file said, superseded scores included, and what the teacher added."""
    aliases = _aliases(contents, student)
    edits = contents.rows("SELECT student, detail, value FROM student_edits WHERE class_id = ?")
    marks = contents.rows("SELECT student, flag, verdict FROM flag_marks WHERE class_id = ?")
    return {
        "files": [
            {"file": file.name, **file.people[number]._asdict(), "answers": _answers(file, number)}
            for file in contents.files().values()
            for number, one in enumerate(file.students)
            if one in aliases
        ],
        "edits": [{detail: value} for one, detail, value in edits if one in aliases],
        "flag_marks": [{flag: verdict} for one, flag, verdict in marks if one in aliases],
    }


def erase(contents: Contents, student: str) -> None:
    """Take the student out of every file, and their name out of every text that remains."""
    files, aliases = contents.files(), _aliases(contents, student)
    people = [person for person, _ in _sightings(files.values(), aliases)]
    names = {name for one, name in contents.typed_names() if one in aliases}
    names |= {person.name for person in people}
    codes = aliases | {code for person in people for code in (person.key, person.email, person.id)}
    scrubber = _Scrubber(names, codes, files.values())

    tags = contents.skill_tags()
    contents.rows("DELETE FROM skill_tags WHERE class_id = ?")
    for question, skill in tags.items():
        tag = (scrubber.question(question), scrubber.content(skill))
        contents.rows("REPLACE INTO skill_tags VALUES (?, ?, ?)", *tag)
    for file_id, file in files.items():
        remainder = scrubber.file(_without(file, aliases))
        if remainder.people:
            contents.replace_file(file_id, remainder)
        else:
            contents.database.execute("DELETE FROM files WHERE id = ?", (file_id,))
    contents.drop_leftovers()

    database = contents.database
    database.create_function("scrubbed", 1, scrubber.content)
    contents.rows("UPDATE OR REPLACE flag_marks SET flag = scrubbed(flag) WHERE class_id = ?")
    contents.rows(
        "UPDATE student_edits SET value = scrubbed(value) WHERE class_id = ? AND detail != 'name'"
    )
    others = {name for (name,) in contents.rows("SELECT name FROM classes WHERE id != ?")}
    name = unused(scrubber.title(contents.saved.name), others)
    database.execute("UPDATE classes SET name = ? WHERE id = ?", (name, contents.id))


def same_student_elsewhere(contents: Contents, student: str) -> dict[SavedClass, str]:
    sightings = set(_sightings(contents.files().values(), _aliases(contents, student)))
    found = {}
    for (class_id,) in contents.rows("SELECT id FROM classes WHERE id != ?"):
        other = Contents(contents.database, class_id)
        register, merged = other.register(), other.merged()
        for person, layout in sorted(sightings):
            for match in register.recognise([person], layout, {}).values():
                found[other.saved] = merged.get(match, match)
    return found


class _Scrubber:
    """Blanks a student's details in other text, however they are spaced or ordered.

    A title, such as a file's name, loses each word of their name and their ids. Questions and
    skills lose only a full name or an e-mail: erasing Max must not rewrite "Max of 3 and 7". A
    response of several words, such as "copied Ana's", also loses their name as it is spelt.
    """

    def __init__(self, names: set[str], codes: set[str], files: Iterable[PlacedFile]) -> None:
        spellings = [_WORD.findall(text) for text in names | codes]
        whole = [
            turned for words in filter(_is_full_name, spellings) for turned in _rotations(words)
        ]
        whole += [_WORD.findall(code) for code in codes if "@" in code]
        name_words = [[word] for name in names for word in _WORD.findall(name) if len(word) > 2]
        parts = [words for words in spellings if len("".join(words)) > 2 or _is_ideographic(words)]
        self._in_content, self._in_titles = _pattern(whole), _pattern(whole + name_words + parts)
        self._in_responses = _pattern(name_words, re.NOFLAG)

        # Two quizzes, or two questions, must not become one because a name told them apart.
        files = list(files)
        self._quizzes = _kept_apart({file.quiz for file in files}, self._in_titles)
        labels = {one.label for file in files for one in file.questions}
        self._labels = _kept_apart(labels, self._in_content)
        self._questions = {
            question_id(file.quiz, label): question_id(
                self._quizzes[file.quiz], self._labels[label]
            )
            for file in files
            for label, *_ in file.questions
        }

    def title(self, text: str) -> str:
        return self._in_titles.sub(ERASED, text)

    def content(self, text: str) -> str:
        return self._in_content.sub(ERASED, text)

    def response(self, text: str) -> str:
        text = self.content(text)
        return self._in_responses.sub(ERASED, text) if " " in text else text

    def question(self, question: str) -> str:
        return self._questions.get(question, "")

    def file(self, file: PlacedFile) -> PlacedFile:
        return replace(
            file,
            name=self.title(file.name),
            title=self.title(file.title),
            quiz=self._quizzes[file.quiz],
            people=[
                one._replace(section=self.content(one.section), group=self.content(one.group))
                for one in file.people
            ],
            questions=[
                one._replace(
                    label=self._labels[one.label],
                    quiz=self.title(one.quiz),
                    skill=self.content(one.skill),
                    wording=self.content(one.wording),
                    key=self.content(one.key),
                )
                for one in file.questions
            ],
            remembered=Remembered(),  # it may say that a row with their name is a pupil's
            responses=list(map(cache(self.response), file.responses)),
        )


def _aliases(contents: Contents, student: str) -> set[str]:
    return {student, *(alias for alias, into in contents.merged().items() if into == student)}


def _sightings(files: Iterable[PlacedFile], students: set[str]) -> list[tuple[Person, str]]:
    return [
        (person, file.layout)
        for file in files
        for student, person in zip(file.students, file.people, strict=True)
        if student in students
    ]


def _answers(file: PlacedFile, student: int) -> list[dict[str, object]]:
    is_own = file.answers["student"] == student
    own = file.answers[is_own]
    times = written(pd.Series(own["time"].astype("M8[us]"))).fillna("")
    answers: list[dict[str, object]] = [
        {"question": file.questions[question][0], "score": score, "time": time or None}
        for (_, question, score, _), time in zip(own.tolist(), times, strict=True)
    ]
    for answer, response in zip(answers, compress(file.responses, is_own), strict=False):
        answer["response"] = response
    return answers


def _without(file: PlacedFile, students: set[str]) -> PlacedFile:
    """`file` without these students, or the questions that they alone answered."""
    staying = [number for number, one in enumerate(file.students) if one not in students]
    is_kept = np.isin(file.answers["student"], staying)
    answers = file.answers[is_kept]
    answers["student"] = np.searchsorted(staying, answers["student"])
    questions, answers["question"] = np.unique(answers["question"], return_inverse=True)
    return replace(
        file,
        people=[file.people[number] for number in staying],
        students=[file.students[number] for number in staying],
        questions=[file.questions[number] for number in questions],
        answers=answers,
        responses=list(compress(file.responses, is_kept)),
    )


def _is_full_name(words: list[str]) -> bool:
    """Unlike the id "p_3", which would be found in the question "P3"."""
    return sum(word.isalpha() for word in words) > 1


def _rotations(words: list[str]) -> list[list[str]]:
    return [words[start:] + words[:start] for start in range(len(words))]


def _is_ideographic(words: list[str]) -> bool:
    return any(unicodedata.east_asian_width(letter) == "W" for letter in "".join(words))


def _pattern(spellings: list[list[str]], flags: re.RegexFlag = re.IGNORECASE) -> re.Pattern[str]:
    """Matches any of `spellings`, though not inside a longer word or number."""
    options = []
    for words in sorted(spellings, key=lambda words: -len("".join(words))):
        before, after = (
            "[0-9]" if edge.isdigit() else "[a-z]" for edge in (words[0][0], words[-1][-1])
        )
        options.append(f"(?<!{before})" + r"[\W_]*".join(words) + f"(?!{after})")
    return re.compile("|".join(options) or "(?!)", flags)


def _kept_apart(texts: set[str], pattern: re.Pattern[str]) -> dict[str, str]:
    renamed = {text: text for text in texts}
    for text in sorted(filter(pattern.search, texts)):
        renamed[text] = unused(pattern.sub(ERASED, text), set(renamed.values()))
    return renamed
