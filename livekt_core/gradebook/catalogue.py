"""A class's quizzes and questions. Each has an identity that no title or wording affects."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple
from uuid import uuid4

from livekt_core.gradebook.entries import Asked
from livekt_core.log import QuestionDetails
from livekt_core.text import unused

NO_HOME = 0
CHECKED, LEFT_OUT = "checked", "left out"


class Question(NamedTuple):
    """What a class knows of a question.

    - `home`: the quiz whose title sets its label apart; `NO_HOME` where the label is an id
    - `same_as`: the identity that it was joined to, in this class or in another
    - `tag`: the skills that the teacher gave it, which overrule those of any file
    - `verdict`: `CHECKED` or `LEFT_OUT`, once the teacher has looked at its key
    - `true_key`: the response by which the teacher has had it marked again
    """

    label: str
    home: int = NO_HOME
    same_as: str = ""
    tag: str | None = None
    verdict: str = ""
    true_key: str = ""
    wording: str = ""
    full_marks: float | None = None
    key: str = ""


@dataclass
class Catalogue:
    """A quiz is one occasion, so a retake is another quiz with the same questions.

    `titles` has those of the quizzes that have one, by number, and `questions` go by identity.
    """

    titles: dict[int, str] = field(default_factory=dict)
    questions: dict[str, Question] = field(default_factory=dict)

    def root(self, identity: str) -> str:
        """The identity that a question shares with all those that are the same."""
        return self._chain(identity)[-1]

    def leaders(self) -> dict[str, str]:
        """For each question, the one in this class that its answers count towards."""
        chains = {identity: self._chain(identity) for identity in self.questions}
        nearest: dict[str, str] = {}
        for identity in sorted(chains, key=lambda one: len(chains[one])):
            nearest.setdefault(chains[identity][-1], identity)
        return {identity: nearest[chain[-1]] for identity, chain in chains.items()}

    def names(self) -> dict[str, str]:
        """Each leader's id in a `Log`. The quiz's title is left off while there is only one."""
        leaders = [one for one, leader in self.leaders().items() if one == leader]
        is_alone = len({self.questions[one].home for one in leaders}) == 1
        names: dict[str, str] = {}
        for one in leaders:
            name = self.questions[one].label if is_alone else self.full_name(one)
            names[unused(name, names)] = one
        return {one: name for name, one in names.items()}

    def full_name(self, identity: str) -> str:
        question = self.questions[identity]
        return full_name(self.titles.get(question.home, ""), question.label)

    def details(self, identity: str) -> QuestionDetails:
        question = self.questions[identity]
        return QuestionDetails(
            question.wording, question.full_marks, question.true_key or question.key
        )

    def by_home(self) -> dict[int, list[str]]:
        homes = defaultdict(list)
        for identity, question in self.questions.items():
            homes[question.home].append(identity)
        return dict(homes)

    def describe(self, identity: str, asked: Asked) -> None:
        """Keep the latest that any file has said about a question."""
        said = {name: getattr(asked, name) for name in QuestionDetails._fields}
        self.change(identity, **{name: value for name, value in said.items() if value})

    def change(self, identity: str, **fields: Any) -> None:
        self.questions[identity] = self.questions[identity]._replace(**fields)

    def tags(self) -> dict[str, str]:
        """The teacher's skills, by root."""
        leaders = set(self.leaders().values())
        tagged = [one for one, question in self.questions.items() if question.tag is not None]
        tagged.sort(key=leaders.__contains__)  # a leader's comes last, and so prevails
        return {self.root(one): self.questions[one].tag or "" for one in tagged}

    def tag(self, tags: Mapping[str, str]) -> None:
        """`tags` go by root, and may be of questions that are not here."""
        for identity in self.questions:
            if (root := self.root(identity)) in tags:
                self.change(identity, tag=tags[root])

    def join(self, identity: str, into: str) -> None:
        """Make `identity`, and all that already count as it, count as `into`."""
        root = self.root(identity)
        if root != self.root(into):
            for one, question in list(self.questions.items()):
                if one == root or (question.same_as == root and root not in self.questions):
                    self.change(one, same_as=into)

    def keep_only(self, asked: Sequence[Asked]) -> None:
        """A question whose first quiz has gone moves to the next that asked it."""
        quizzes = {one.quiz for one in asked}
        places = [(it, one.quiz) for one in asked for it in (one.question, one.drawn)]
        homes = {question: quiz for question, quiz in reversed(places) if quiz in self.titles}
        questions = {question for question, _ in places}
        kept = {
            one: its._replace(home=homes.get(one, its.home))
            if its.home and its.home not in quizzes
            else its
            for one, its in self.questions.items()
            if one in questions
        }
        tags = self.tags()
        for identity, question in kept.items():
            if question.same_as and question.same_as not in kept:
                kept[identity] = question._replace(same_as=self._past(identity, kept))
        self.questions = kept
        self.tag(tags)
        needed = {*quizzes, *(question.home for question in kept.values())}
        self.titles = {quiz: title for quiz, title in self.titles.items() if quiz in needed}

    def _past(self, identity: str, kept: Collection[str]) -> str:
        """The next link in a chain that stays, or else its root."""
        later = self._chain(identity)[1:]
        return next((one for one in later if one in kept), later[-1])

    def _chain(self, identity: str) -> list[str]:
        chain = [identity]
        while (question := self.questions.get(chain[-1])) and question.same_as not in ("", *chain):
            chain.append(question.same_as)
        return chain


def full_name(title: str, label: str) -> str:
    return f"{title}: {label}" if title else label


def new_identity() -> str:
    return f"q{uuid4().hex[:15]}"


def is_worded(texts: Collection[str]) -> bool:
    """Whether they spell their questions out, unlike "Q1" or "Exercise 2 a"."""
    return 2 * sum(len(text) > 12 and text.count(" ") > 1 for text in texts) > len(texts)
