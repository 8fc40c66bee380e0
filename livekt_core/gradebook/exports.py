"""LiveKT's own export, which brings a whole class back with its pupils, quizzes and questions."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace

from livekt_core.gradebook import attempts
from livekt_core.gradebook.book import Gradebook, names_of
from livekt_core.gradebook.catalogue import NO_HOME, Question, new_identity
from livekt_core.gradebook.entries import ANY_QUIZ, Asked, PlacedFile
from livekt_core.gradebook.likeness import compare
from livekt_core.gradebook.lookup import Lookup
from livekt_core.gradebook.placing import Placed, Placement
from livekt_core.gradebook.which_quiz import Candidate, Verdict
from livekt_core.text import fold, unused


def own_students(book: Gradebook, file: PlacedFile) -> dict[str, str]:
    """Those who have the same id, name and e-mail in the class. That tells namesakes apart."""
    details = book.students | book.roster()
    names = names_of(details)
    return {
        key: key
        for key, name, email, *_ in file.people
        if key in details
        and fold(name or key) == fold(names[key])
        and (not email or fold(details[key].email) in ("", fold(email)))
    }


def place(
    book: Gradebook, file: PlacedFile, identities: Mapping[str, str] | None, regraded: bool | None
) -> tuple[PlacedFile, Placed]:
    """`identities` are those that the export gives, by name. Release 0.1 gave none."""
    catalogue, homes = book.catalogue, _homes(file, identities)
    if identities is None:
        asked = [
            one._replace(heading=one.heading or homes.get(one.label, "")) for one in file.asked
        ]
        file, identities = replace(file, asked=asked), {}
    by_root = {catalogue.root(one): leader for one, leader in catalogue.leaders().items()}
    by_root |= {one: one for one in catalogue.questions}
    by_identity = {name: by_root[one] for name, one in identities.items() if one in by_root}
    by_name = {name: one for one, name in catalogue.names().items()}
    questions = {
        **Lookup.of_class(book).all_of(file.asked),
        **{
            one.label: by_name[one.label]
            for one in file.asked
            if one.label in by_name and one.heading in ("", *catalogue.titles.values())
        },
        **by_identity,
    }
    quizzes = _quizzes(book, file, homes, questions)
    for name in dict.fromkeys(one.label for one in file.asked if one.label not in questions):
        title = homes.get(name, "")
        identity = questions[name] = identities.get(name) or new_identity()
        label = name.removeprefix(f"{title}: ") if title else name
        catalogue.questions[identity] = Question(label, quizzes.get(title, NO_HOME))

    def placed(one: Asked) -> Asked:
        question = questions[one.label]
        quiz = quizzes.get(one.heading, ANY_QUIZ)
        label = catalogue.questions[question].label
        return one._replace(label=label, question=question, quiz=quiz)

    file = replace(file, asked=list(map(placed, file.asked)))
    is_known = bool(identities) and len(by_identity) == len(identities)
    doubt = _doubt(book, file, is_known)
    if doubt and not regraded:
        return _apart(book, file), Placed(Placement(), [doubt], doubt if regraded is None else None)
    return file, Placed(Placement(repeats=ANY_QUIZ))


def _homes(file: PlacedFile, identities: Mapping[str, str] | None) -> dict[str, str]:
    """The title of the quiz that each question came from, for those that are not ids."""
    names = list(dict.fromkeys(one.label for one in file.asked))
    sizes = Counter(one.heading for one in file.asked if one.heading)
    titles = sorted(sizes, key=len)
    if identities is None and not titles:  # they are only in front of the questions
        prefixes = Counter(name.partition(": ")[0] for name in names if ": " in name)
        titles = [title for title, count in prefixes.items() if count > 1]
    homes = {
        name: title
        for title in titles
        for name in identities or names
        if name.startswith(f"{title}: ")
    }
    if len({homes.get(name) for name in names}) > 1:
        return homes
    # A class of one quiz leaves its title off.
    return dict.fromkeys(names, max(sizes, key=sizes.__getitem__)) if identities and sizes else {}


def _quizzes(
    book: Gradebook, file: PlacedFile, homes: Mapping[str, str], questions: Mapping[str, str]
) -> dict[str, int]:
    """The class's quiz for each title: that of the same name, one since renamed, or a new one."""
    titles, saved = book.catalogue.titles, [one for past in book.files for one in past.asked]
    of_logs = {one.heading for one in saved if one.quiz not in titles} - {*homes.values()}
    by_title = {title: quiz for quiz, title in titles.items()}
    quizzes = {one.heading: by_title[one.heading] for one in file.asked if one.heading in by_title}
    for title in dict.fromkeys(one.heading for one in file.asked if one.label in homes):
        if title and title not in quizzes and title not in of_logs:
            asked = {questions.get(one.label) for one in file.asked if one.heading == title}
            having = (one.quiz for one in saved if one.question in asked and one.quiz in titles)
            renamed = next((quiz for quiz in having if quiz not in quizzes.values()), None)
            quizzes[title] = renamed or book.next_quiz()
            titles.setdefault(quizzes[title], title)
    return quizzes


def _doubt(book: Gradebook, file: PlacedFile, is_known: bool) -> Candidate | None:
    """Another class may have the same names for its questions, and other marks."""
    old, new = attempts.shifted(book.results.attempts), attempts.shifted(book.numbered(file))
    shift = attempts.zone_shift(old, new)
    in_old, in_new = attempts.pair_up(old, attempts.shifted(new, shift))
    before, after = old[in_old], new[in_new]
    is_tied = attempts.has_clock_time(before) & attempts.has_clock_time(after) & (not shift)
    if (is_known and not shift) or not attempts.is_regraded(before, after)[~is_tied].any():
        return None
    likeness = compare(before, after)
    return Candidate(ANY_QUIZ, book.files[-1].name, {}, (), Verdict.UNSURE, likeness, True, False)


def _apart(book: Gradebook, file: PlacedFile) -> PlacedFile:
    """`file` as further attempts, in quizzes of their own."""
    titles, taken = book.catalogue.titles, {quiz for past in book.files for quiz in past.quizzes}
    first = book.next_quiz()
    retakes = {quiz: first + n for n, quiz in enumerate(sorted(file.quizzes & {ANY_QUIZ, *taken}))}
    for quiz in (quiz for quiz in retakes if quiz in titles):
        titles[retakes[quiz]] = unused(titles[quiz], titles.values())
    asked = [one._replace(quiz=retakes.get(one.quiz, one.quiz)) for one in file.asked]
    return replace(file, asked=asked)
