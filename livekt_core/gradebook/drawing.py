"""Questions drawn at random. Every source knows their place in the paper, and some their text."""

from collections import defaultdict
from dataclasses import replace

from livekt_core.gradebook.book import Gradebook
from livekt_core.gradebook.catalogue import Question, new_identity
from livekt_core.gradebook.entries import PlacedFile
from livekt_core.text import fold

_LONGEST_LABEL = 120


def with_drawn(book: Gradebook, file: PlacedFile) -> PlacedFile:
    """`file` with a question for each text. A place that has had only one text is its question."""
    if not any(one.drawn_as for one in file.asked):
        return file
    questions = book.catalogue.questions
    homes = {questions[one.question].home for one in file.asked}
    earlier = [one for past in book.files for one in past.asked if one.drawn]
    earlier = [one for one in earlier if questions[one.question].home in homes]
    known = {_terms(one.drawn_as): one.drawn for one in earlier}
    in_place = defaultdict(set)
    for one in (*earlier, *file.asked):
        in_place[one.question].add(_terms(one.drawn_as))
    for one in file.asked:
        if one.drawn_as and (terms := _terms(one.drawn_as)) not in known:
            known[terms] = one.question if len(in_place[one.question]) == 1 else new_identity()
            label = one.drawn_as[:_LONGEST_LABEL]
            questions.setdefault(known[terms], Question(label, questions[one.question].home))
    asked = [one._replace(drawn=known.get(_terms(one.drawn_as), "")) for one in file.asked]
    return replace(file, asked=asked)


def _terms(text: str) -> tuple[str, ...]:
    """The same however the options of "Which is prime?: 4; 7" are shuffled."""
    stem, _, options = fold(text).rpartition(": ")
    return (stem, *sorted(options.split("; ")))
