"""Newcomers in a newer export who have the very answers of someone who has left it."""

from collections import defaultdict

import numpy as np

from livekt_core.gradebook.book import Gradebook
from livekt_core.gradebook.entries import PlacedFile


def renamed(book: Gradebook, file: PlacedFile) -> dict[str, str]:
    """By the file's id, the student whom each of them may be under a corrected name."""
    people = zip(file.students, file.people, strict=True)
    newcomers = {student: person.key for student, person in people if student not in book.students}
    new, old = book.numbered(file), book.results.attempts
    old = old[np.isin(old["quiz"], list(file.quizzes)) & np.isin(old["question"], new["question"])]
    is_gone = ~np.isin(old["student"], new["student"])
    if not newcomers or is_gone.all() or not is_gone.any():  # another group has nobody in common
        return {}
    texts = list(book.results.texts)
    come = new[np.isin(new["student"], book.results.texts.numbers(newcomers))]
    gone = {answers: student for student, answers in _by_student(old[is_gone]).items()}
    known = come[np.isin(come["question"], old["question"])]
    return {
        newcomers[texts[student]]: texts[gone[answers]]
        for student, answers in _by_student(known).items()
        if answers in gone
    }


def _by_student(attempts: np.ndarray) -> dict[int, frozenset]:
    answers = defaultdict(set)
    for student, *answer in attempts[["student", "question", "time", "score"]].tolist():
        answers[student].add(tuple(answer))
    return {student: frozenset(its) for student, its in answers.items()}
