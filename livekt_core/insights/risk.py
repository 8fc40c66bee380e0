"""Who needs help: four states, each with a rule that a teacher can check."""

from collections.abc import Collection
from enum import StrEnum

import pandas as pd

from livekt_core.insights import wording
from livekt_core.insights.next_step import question_skills
from livekt_core.insights.tallies import every_pair, first_tries, skill_records, usual_results
from livekt_core.log import Log
from livekt_core.models import Reading

ENOUGH_ANSWERS = 5
STUCK_TRIES = 10
COMMON_QUESTIONS = 12
LATELY = 25  # answers
_BELOW_THE_CLASS = 0.10


class Flag(StrEnum):
    """The values are stored with the teacher's marks, so they must not change."""

    LIKELY_TO_MISS = "likely_to_miss"
    STUCK = "stuck"
    INACTIVE = "inactive"
    TOO_LITTLE_EVIDENCE = "too_little_evidence"
    BEHIND_LATELY = "behind_lately"  # no state: it fills the "see first" list when few are flagged

    @property
    def label(self) -> str:
        return self.replace("_", " ").capitalize()


RULES = {
    Flag.LIKELY_TO_MISS: (
        "Under a 50% chance on the common questions, 10 points or more below the middle of the"
        " class, and behind classmates lately."
    ),
    Flag.STUCK: (
        "Ten tries at a recent skill without three right in a row, or at an untagged question"
        " without getting it right."
    ),
    Flag.INACTIVE: (
        "Since their last answer, most of their section has worked on two more days. Today's date"
        " plays no part."
    ),
    Flag.TOO_LITTLE_EVIDENCE: "Fewer than five answers, so their chances mostly reflect the class.",
}
# The flags that can put a student on the "see first" list, most pressing first, and what each adds
# to their concern. Without it, an able student who is away or stuck would never get there.
_PRECEDENCE = {
    Flag.INACTIVE: 0.25,
    Flag.LIKELY_TO_MISS: 0.05,
    Flag.STUCK: 0.05,
    Flag.BEHIND_LATELY: 0.0,
}


def common_questions(log: Log, leave_out: Collection[str] = ()) -> pd.DataFrame:
    """The `question` and `skill` of the latest questions that much of the class has tried.

    Every student is ranked on these same ones, whatever they happen to be working on.
    """
    tries = first_tries(log.answers).rename_axis("row").reset_index()
    if not (left_out := tries["question"].isin(leave_out)).all():
        tries = tries[~left_out]
    seen = tries.groupby("question", sort=False)["row"].agg(students="size", when="median")
    widespread = seen[2 * seen["students"] >= seen["students"].max()]
    skills = question_skills(log)[widespread.sort_values("when").index[-COMMON_QUESTIONS:]]
    return skills.rename("skill").rename_axis("question").reset_index()


def assess(log: Log, reading: Reading, common: pd.DataFrame) -> pd.DataFrame:
    """A row for each student of the roster, by id, from the lowest `chance` to the highest.

    - `chance`: the mean over the `common` questions
    - `answers`, `right`: counts
    - `concern`: how far behind the class they are, as the mean of three gaps: in that chance,
      in their latest answers, and in all their answers
    - a column per `Flag`: one sentence of evidence where it applies, and empty where it does not
    """
    students = log.roster.index
    chances = reading.predict(every_pair(students, common)).reshape(len(students), len(common))
    table = pd.DataFrame({"chance": chances.mean(axis=1)}, index=students)
    counts = log.answers.groupby("student")["correct"].agg(answers="size", right="sum")
    table = table.join(counts.reindex(students, fill_value=0).astype(int))

    # The forecast and the record must agree, so that every flag has evidence a teacher can check.
    judged = table["answers"] >= ENOUGH_ANSWERS
    answers = log.answers.assign(usual=usual_results(log))
    overall = _record(answers).reindex(students)
    recent = _record(answers.groupby("student").tail(LATELY)).reindex(students)
    below_middle = table.loc[judged, "chance"].median() - table["chance"]
    gaps = below_middle + recent["shortfall"] + overall["shortfall"]
    table["concern"] = (gaps / 3).where(judged, 0.0)
    behind = judged & (recent["usual"].round() > recent["right"]) & (table["concern"] > 0)
    likely = behind & (table["chance"].round(2) < 0.5) & (below_middle >= _BELOW_THE_CLASS)

    evidence = {
        Flag.LIKELY_TO_MISS: _against_classmates(recent[likely]),
        Flag.STUCK: _stuck(log),
        Flag.INACTIVE: _inactive(log),
        Flag.TOO_LITTLE_EVIDENCE: table.loc[~judged, "answers"].map(_few_answers),
        Flag.BEHIND_LATELY: _against_classmates(recent[behind & ~likely]),
    }
    for flag, sentences in evidence.items():
        table[flag] = sentences.astype("str").reindex(students, fill_value="")
    return table.sort_values("chance", kind="stable")


def see_first(
    assessed: pd.DataFrame, dealt_with: Collection[tuple[str, str]] = (), count: int = 5
) -> pd.DataFrame:
    """Up to `count` students to see, the greatest concern first: `student`, `flag`, `evidence`.

    Each appears under their most pressing flag. `dealt_with` holds the pairs of student and flag
    that the teacher has marked; a student marked under that flag is left out.
    """
    raised = assessed[list(_PRECEDENCE)] != ""
    listed = assessed[raised.any(axis="columns")]
    flags = raised.loc[listed.index].idxmax(axis="columns")
    priority = listed["concern"] + flags.map(_PRECEDENCE).astype(float)
    rows = [
        (student, Flag(flags[student]), listed.at[student, flags[student]])
        for student in priority.sort_values(ascending=False, kind="stable").index
        if (student, flags[student]) not in dealt_with
    ]
    # Those who are away cannot be seen today, so after the first they wait for a free place.
    waiting = [row for row in rows if row[1] is Flag.INACTIVE][1:]
    rows.sort(key=set(waiting).__contains__)
    return pd.DataFrame(rows[:count], columns=["student", "flag", "evidence"], dtype=object)


def _record(answers: pd.DataFrame) -> pd.DataFrame:
    """Each student's `tries`, how many were `right`, how many is `usual`, and the `shortfall`."""
    record = answers.groupby("student").agg(
        right=("correct", "sum"), tries=("correct", "size"), usual=("usual", "sum")
    )
    # A few imagined ordinary answers keep a short unlucky run from outranking a long record.
    return record.assign(shortfall=(record["usual"] - record["right"]) / (record["tries"] + 3))


def _against_classmates(record: pd.DataFrame) -> pd.Series:
    sentences = [
        f"Right on {right:.0f} of their last {tries:.0f} answers, where classmates get about"
        f" {usual:.0f}."
        for right, tries, usual, _ in record.itertuples(index=False)
    ]
    return pd.Series(sentences, index=record.index, dtype="str")


def _stuck(log: Log) -> pd.Series:
    """Evidence on the latest skill, or untagged question, that each stuck student is stuck on."""
    skills = skill_records(log)
    skills = skills[(skills["tries"] >= STUCK_TRIES) & ~skills["had_run"]]
    untagged = log.answers[log.answers["skill"] == ""].rename_axis("row").reset_index()
    questions = untagged.groupby(["student", "question"]).agg(
        tries=("correct", "size"), right=("correct", "sum"), latest=("row", "max")
    )
    questions = questions[(questions["tries"] >= STUCK_TRIES) & (questions["right"] == 0)]
    found = [
        (latest, student, f"{tries} tries at {skill} without three right in a row ({right} right).")
        for student, skill, tries, right, latest, _ in skills.reset_index().to_numpy()
    ] + [
        (latest, student, f"{tries} tries at {question}, none of them right.")
        for student, question, tries, _, latest in questions.reset_index().to_numpy()
    ]
    # A skill left behind weeks ago is a matter for reteaching, not for today's lesson.
    current = log.answers.groupby("student").tail(LATELY).index
    sentences = {student: why for latest, student, why in sorted(found) if latest in current}
    return pd.Series(sentences, dtype="str")


def _inactive(log: Log) -> pd.Series:
    """Today's date plays no part, so a holiday or an old log makes nobody inactive."""
    answers = log.answers
    days = answers[["student"]].assign(day=answers["time"].dt.normalize())
    undated = days.groupby("student")["day"].last(skipna=False).isna()
    days = days.dropna().drop_duplicates().sort_values("day")
    found = {}
    for _, section in days.groupby(days["student"].map(log.roster["section"])):
        worked = section.groupby("student")
        last = worked["day"].last()
        # More than half of the section worked twice after any day before this one.
        last_but_one = worked.nth(-2)["day"].sort_values(ascending=False)
        if len(last_but_one) > len(last) // 2:
            gone = last[(last < last_but_one.iloc[len(last) // 2]) & ~undated[last.index]]
            until = wording.day(last.max())
            for student, day in gone.items():
                found[student] = (
                    f"No answer since {wording.day(day)}; the class went on to {until}."
                )
    return pd.Series(found, dtype="str")


def _few_answers(count: int) -> str:
    return f"Only {wording.counted(count, 'answer')} so far." if count else "No answers yet."
