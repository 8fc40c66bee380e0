"""One class as one model sees it, with the insights that pages share, each worked out once."""

from collections.abc import Sequence
from functools import cached_property

import pandas as pd

from livekt_core.insights import risk
from livekt_core.insights.context import own_rows, with_context
from livekt_core.insights.next_step import NEW_QUESTION, next_steps, question_skills
from livekt_core.insights.questions import CHECK_KEY, question_report
from livekt_core.insights.skills import skill_chances
from livekt_core.insights.tallies import answers_to, every_pair, recent_skills
from livekt_core.insights.trend import trends
from livekt_core.log import Log
from livekt_core.models import Model, Reading
from livekt_core.models.base import Chances, Progress

MOST_SKILLS = 30

Target = tuple[str, str]  # a question and its skill


class Classroom:
    """`log` must have answers. The model also reads the classes in `context`.

    `earlier` is this class at a previous moment. Its reading is taken over, which is quicker
    than reading afresh.
    """

    def __init__(
        self,
        log: Log,
        model: Model,
        context: Sequence[Log] = (),
        earlier: "Classroom | None" = None,
    ) -> None:
        self.log, self.model, self.context = log, model, context
        self.all_answers = with_context(log, context)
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
    def questions(self) -> pd.DataFrame:
        return question_report(self.log)

    @cached_property
    def suspect_questions(self) -> list[str]:
        """Questions whose key may be wrong. Nobody is ranked on them, or sent to practise them."""
        return self.questions.index[self.questions["warning"] == CHECK_KEY].tolist()

    @cached_property
    def common(self) -> pd.DataFrame:
        return risk.common_questions(self.log, leave_out=self.suspect_questions)

    @cached_property
    def assessed(self) -> pd.DataFrame:
        return risk.assess(self.log, self.reading, self.common)

    @cached_property
    def trends(self) -> pd.DataFrame:
        return trends(self.log)

    @cached_property
    def skills(self) -> list[str]:
        return recent_skills(self.log)

    @cached_property
    def skill_chances(self) -> pd.DataFrame:
        """For the `MOST_SKILLS` most recently practised skills, oldest first."""
        return skill_chances(self.log, self.reading, self.skills[:MOST_SKILLS][::-1])

    @cached_property
    def next_steps(self) -> pd.DataFrame:
        """A query for every student of the roster; a new question for those with no answers."""
        steps = next_steps(self.all_answers).set_index("student").reindex(self.log.roster.index)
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
        queries = self.queries(target)
        return queries.assign(chance=self.reading.predict(queries)).set_index("student")

    def after(self, count: int, earlier: "Classroom | None" = None) -> "Classroom":
        """The class once it had given `count` answers, with its context as that stood then."""
        moment = Classroom(self.log.first(count), self.model, earlier=earlier)
        moment.all_answers = self.all_answers.first(own_rows(self.all_answers)[count - 1] + 1)
        return moment

    def replay(self, model: Model, progress: Progress | None = None) -> Chances:
        """The chance that `model` gives each of the class's own answers from earlier ones."""
        return model.replay(self.all_answers, progress)[own_rows(self.all_answers)]
