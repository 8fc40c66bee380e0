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
LATELY = 10  # answers
_BELOW_THE_CLASS = 0.10


class Flag(StrEnum):
    """The values are stored with the teacher's marks, so they must not change."""

    LIKELY_TO_MISS = "likely_to_miss"
    STUCK = "stuck"
    INACTIVE = "inactive"
    TOO_LITTLE_EVIDENCE = "too_little_evidence"
    BELOW_AVERAGE = "below_average"  # no state: it fills the "see first" list when few are flagged

    @property
    def label(self) -> str:
        return self.replace("_", " ").capitalize()


RULES = {
    Flag.LIKELY_TO_MISS: "Under a 50% chance on the common questions, "
    "and at least 10 points below the middle of the class.",
    Flag.STUCK: "Ten tries at a skill without three right in a row, "
    "or at an untagged question without getting it right.",
    Flag.INACTIVE: "Since their last answer, most of their section has worked on two more days.",
    Flag.TOO_LITTLE_EVIDENCE: "Fewer than five answers, so the chance is mostly the class's.",
}


def common_questions(log: Log, leave_out: Collection[str] = ()) -> pd.DataFrame:
    """The `question` and `skill` of the latest questions that much of the class has tried.

    Every student is ranked on these same ones, whatever they happen to be working on.
    """
    tries = first_tries(log.answers).rename_axis("row").reset_index()
    tries = tries[~tries["question"].isin(leave_out) | tries["question"].isin(leave_out).all()]
    seen = tries.groupby("question", sort=False)["row"].agg(students="size", when="median")
    widespread = seen["students"].clip(upper=seen["students"].max() / 2)
    ranked = seen.assign(widespread=widespread).sort_values(["widespread", "when"], ascending=False)
    skills = question_skills(log)[ranked.index[:COMMON_QUESTIONS][::-1]]
    return skills.rename("skill").rename_axis("question").reset_index()


def assess(log: Log, reading: Reading, common: pd.DataFrame) -> pd.DataFrame:
    """A row for each student of the roster, by id, from the lowest `chance` to the highest.

    - `chance`: the mean over the `common` questions
    - `answers`, `right`: counts
    - a column per `Flag`: one sentence of evidence where it applies, and empty where it does not
    """
    students = log.roster.index
    chances = reading.predict(every_pair(students, common)).reshape(len(students), len(common))
    table = pd.DataFrame({"chance": chances.mean(axis=1)}, index=students)
    counts = log.answers.groupby("student")["correct"].agg(answers="size", right="sum")
    table = table.join(counts.reindex(students, fill_value=0).astype(int))

    judged = table["answers"] >= ENOUGH_ANSWERS
    middle = table.loc[judged, "chance"].median()
    behind = judged & (table["chance"] < 0.5) & (table["chance"] <= middle - _BELOW_THE_CLASS)
    recent = _recent_results(log)
    evidence = {
        Flag.LIKELY_TO_MISS: recent[table.index[behind]],
        Flag.STUCK: _stuck(log),
        Flag.INACTIVE: _inactive(log),
        Flag.TOO_LITTLE_EVIDENCE: table.loc[~judged, "answers"].map(_few_answers),
        Flag.BELOW_AVERAGE: recent[table.index[judged & ~behind & (table["chance"] < middle)]],
    }
    for flag, sentences in evidence.items():
        table[flag] = sentences.astype("str").reindex(students, fill_value="")
    return table.sort_values("chance", kind="stable")


def see_first(
    assessed: pd.DataFrame, dealt_with: Collection[tuple[str, str]] = (), count: int = 5
) -> pd.DataFrame:
    """Up to `count` students to see: `student`, `flag`, `evidence` and `chance`.

    Flags come in the order of `Flag`, and the lowest chance first within each. A student who is
    away cannot be seen today, so they wait under "inactive". `dealt_with` holds the pairs of
    student and flag that the teacher has marked.
    """
    marked = {student for student, _ in dealt_with}
    away = assessed[Flag.INACTIVE] != ""
    chosen: dict[str, tuple[str, Flag, str, float]] = {}
    for flag in (Flag.LIKELY_TO_MISS, Flag.STUCK, Flag.INACTIVE, Flag.BELOW_AVERAGE):
        rows = assessed[(assessed[flag] != "") & (away == (flag is Flag.INACTIVE))]
        for student, evidence, chance in zip(rows.index, rows[flag], rows["chance"], strict=True):
            done = (student, flag) in dealt_with or (
                flag is Flag.BELOW_AVERAGE and student in marked
            )
            if not done:
                chosen.setdefault(student, (student, flag, evidence, chance))
    columns = ["student", "flag", "evidence", "chance"]
    return pd.DataFrame(list(chosen.values())[:count], columns=columns, dtype=object)


def _recent_results(log: Log) -> pd.Series:
    latest = log.answers.assign(usual=usual_results(log)).groupby("student").tail(LATELY)
    tally = latest.groupby("student").agg(
        right=("correct", "sum"), tries=("correct", "size"), usual=("usual", "sum")
    )
    sentences = [
        f"Right on {right} of their last {tries} answers, where classmates get about {usual:.0f}."
        for right, tries, usual in tally.itertuples(index=False)
    ]
    return pd.Series(sentences, index=tally.index, dtype="str")


def _stuck(log: Log) -> pd.Series:
    """Evidence about the latest skill, or untagged question, that each stuck student is stuck on."""
    skills = skill_records(log)
    skills = skills[(skills["tries"] >= STUCK_TRIES) & ~skills["had_run"]]
    untagged = log.answers[log.answers["skill"] == ""].rename_axis("row").reset_index()
    questions = untagged.groupby(["student", "question"]).agg(
        tries=("correct", "size"), right=("correct", "sum"), latest=("row", "max")
    )
    questions = questions[(questions["tries"] >= STUCK_TRIES) & (questions["right"] == 0)]
    found = [
        (latest, student, f"{tries} tries at {skill}: {right} right, but never three in a row.")
        for student, skill, tries, right, latest, _ in skills.reset_index().to_numpy()
    ] + [
        (latest, student, f"{tries} tries at {question}, none of them right.")
        for student, question, tries, _, latest in questions.reset_index().to_numpy()
    ]
    return pd.Series({student: sentence for _, student, sentence in sorted(found)}, dtype="str")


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
