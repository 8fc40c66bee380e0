"""One class as one model sees it, with the insights that pages share, each worked out once."""

from collections.abc import Sequence
from dataclasses import replace

import pandas as pd
from propcache import cached_property

from livekt_core.insights import risk
from livekt_core.insights.context import own_rows, with_context
from livekt_core.insights.findings import ClassFinding, Finding
from livekt_core.insights.keys import KeyDoubt, key_doubts
from livekt_core.insights.mistake_groups import MistakeGroup, mistake_groups
from livekt_core.insights.news import news
from livekt_core.insights.next_step import NEW_QUESTION, next_steps, question_skills
from livekt_core.insights.quizzes import Quiz, quizzes_of
from livekt_core.insights.skills import skill_chances
from livekt_core.insights.tallies import answers_to, every_pair, recent_skills
from livekt_core.insights.topics import suggested_topics, with_topics
from livekt_core.log import Log
from livekt_core.models import Model, Reading
from livekt_core.models.base import Chances, Rows
from livekt_core.progress import Progress

MOST_SKILLS = 30

Target = tuple[str, str]  # a question and its skill


class Classroom:
    """`log` must have answers. The model also reads the classes in `context`.

    `earlier` is this class at a previous moment. Its reading is taken over, which is quicker
    than reading afresh. In `log`, a quiz's title is the topic of its untagged questions.
    """

    def __init__(
        self,
        log: Log,
        model: Model,
        context: Sequence[Log] = (),
        earlier: "Classroom | None" = None,
    ) -> None:
        self.as_tagged, self.log = log, with_topics(log)
        self.model, self.context = model, context
        self.all_answers = with_context(self.log, list(map(with_topics, context)))
        self._earlier_reading: Reading | None = None
        self._hidden: tuple[tuple[str, str], Reading] | None = None
        if earlier and earlier.model is model:
            self._earlier_reading = vars(earlier).pop("reading", None)

    @cached_property
    def reading(self) -> Reading:
        earlier, self._earlier_reading = self._earlier_reading, None
        return earlier.updated(self.all_answers) if earlier else self.model.read(self.all_answers)

    def reading_without(self, student: str, question: str) -> Reading:
        """The class as read with one student's tries at one question hidden."""
        # Only the latest is kept, since each holds the whole class.
        if self._hidden is None or self._hidden[0] != (student, question):
            log = self.all_answers.hiding(answers_to(self.all_answers, student, question))
            self._hidden = (student, question), self.model.read(log)
        return self._hidden[1]

    @cached_property
    def key_doubts(self) -> list[KeyDoubt]:
        return key_doubts(self.log)

    @cached_property
    def suspect_questions(self) -> list[str]:
        return [doubt.question for doubt in self.key_doubts if doubt.is_likely]

    @cached_property
    def sound(self) -> Log:
        """Without the suspect questions, on which nobody is judged. Rows keep their numbers."""
        return self._without_suspects(self.log)

    @cached_property
    def quizzes(self) -> list[Quiz]:
        return quizzes_of(self.log)

    @property
    def latest_quiz(self) -> Quiz:
        """The latest that the class sat, whatever a few have done since."""
        return next(quiz for quiz in reversed(self.quizzes) if not quiz.is_aside)

    @cached_property
    def sound_quizzes(self) -> list[Quiz]:
        return self.quizzes if self.sound is self.log else quizzes_of(self.sound)

    @cached_property
    def suggested_topics(self) -> dict[str, str]:
        return suggested_topics(self.as_tagged)

    @cached_property
    def mistake_groups(self) -> list[MistakeGroup]:
        return mistake_groups(self.sound)

    @cached_property
    def news(self) -> list[Finding]:
        likely = self.suggested_topics if len(self.quizzes) > 2 else {}
        return news(self.sound_quizzes, likely)

    @cached_property
    def common(self) -> pd.DataFrame:
        return risk.common_questions(self.sound)

    @cached_property
    def assessed(self) -> pd.DataFrame:
        return risk.assess(self.sound, self.reading, self.common)

    @cached_property
    def findings(self) -> list[Finding]:
        """Every flag of every student, the most pressing first."""
        standing = [*risk.struggling(self.sound, self.assessed), *risk.too_new(self.assessed)]
        return risk.in_order([*self.news, *self._stuck[0], *standing])

    @property
    def class_findings(self) -> list[ClassFinding]:
        return self._stuck[1]

    @cached_property
    def _stuck(self) -> tuple[list[Finding], list[ClassFinding]]:
        return risk.stuck(self._without_suspects(self.as_tagged))  # a quiz is not ten tries

    def _without_suspects(self, log: Log) -> Log:
        is_suspect = log.answers["question"].isin(self.suspect_questions)
        if is_suspect.all() or not is_suspect.any():
            return log
        return replace(log, answers=log.answers[~is_suspect], enrolled=log.roster)

    @cached_property
    def skills(self) -> list[str]:
        return recent_skills(self.log)

    @cached_property
    def skill_chances(self) -> pd.DataFrame:
        """For the `MOST_SKILLS` most recently practised skills, oldest first."""
        return skill_chances(self.sound, self.reading, self.skills[:MOST_SKILLS][::-1])

    @cached_property
    def next_steps(self) -> pd.DataFrame:
        """A query for every student of the roster; a new question for those with no answers."""
        steps = next_steps(self.all_answers).set_index("student").reindex(self.log.roster.index)
        for quiz in self.quizzes[::-1] if self.log.answers["quiz"].iloc[-1] else ():
            if not quiz.is_aside:
                break
            # One student's catch-up is not where the others are going.
            is_led_there = steps["question"].isin(quiz.questions)
            is_led_there &= ~steps.index.isin(quiz.students)
            steps.loc[is_led_there] = NEW_QUESTION, self.latest_quiz.tries["skill"].iloc[-1]
        return steps.fillna({"question": NEW_QUESTION, "skill": ""}).reset_index()

    @cached_property
    def targets(self) -> list[Target]:
        """All that can be predicted: a new question on each skill, then each known question."""
        known = question_skills(self.all_answers)
        new = [(NEW_QUESTION, skill) for skill in self.skills or [""]]
        return new + list(zip(known.index, known, strict=True))

    def queries(self, target: Target | None = None) -> pd.DataFrame:
        """Every student's query for `target`, or else for their own next step."""
        if target is None:
            return self.next_steps
        asked = pd.DataFrame([target], columns=["question", "skill"])
        return every_pair(self.log.roster.index, asked)

    def forecast(self, target: Target | None = None) -> pd.DataFrame:
        """By student: the `question` and `skill` of `queries`, and the `chance` on it."""
        return self.chances(self.queries(target))

    def chances(self, queries: pd.DataFrame) -> pd.DataFrame:
        return queries.assign(chance=self.reading.predict(queries)).set_index("student")

    def also_reading(self, other: Log) -> "Classroom":
        informed = Classroom(self.as_tagged, self.model, [*self.context, other])
        informed.news = self.news  # in which no other class has a part
        return informed

    def after(self, count: int, earlier: "Classroom | None" = None) -> "Classroom":
        """The class once it had given `count` answers, with its context as that stood then."""
        moment = Classroom(self.log.first(count), self.model, earlier=earlier)
        moment.all_answers = self.all_answers.first(own_rows(self.all_answers)[count - 1] + 1)
        return moment

    def before(self, row: int) -> "Classroom":
        """As `after`, with all that its context had done up to the class's next answer."""
        moment = self.after(row)
        moment.all_answers = self.all_answers.first(own_rows(self.all_answers)[row])
        return moment

    def replay(self, model: Model, rows: Rows, progress: Progress | None = None) -> Chances:
        """The chance that `model` gives each of these answers of `log`, from earlier ones."""
        return model.replay_rows(self.all_answers, own_rows(self.all_answers)[rows], progress)
