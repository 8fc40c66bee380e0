"""Tools that repeat a group of columns for each question."""

import re
from collections import defaultdict
from functools import partial
from itertools import pairwise

import numpy as np

from livekt_core.errors import LogError
from livekt_core.importing import words
from livekt_core.importing.cells import NUMBER, is_number, number
from livekt_core.importing.choices import Choices
from livekt_core.importing.detect.sittings import beside, find_sitters, guess_maxima, matching
from livekt_core.importing.plan import Plan
from livekt_core.importing.roles import Role, Row
from livekt_core.importing.table import combinations

_UNANSWERED = re.compile(r"<[^\W\d][\w ]{7,30}>")  # in any language, and longer than a tag


def gradescope(plan: Plan, _: Choices) -> str | None:
    if not plan.table.headed("latenesshms", "submissionid", "sid"):
        return None
    for column, found in matching(plan, rf"(\d+(?:\.\d+)*(?:: (.+?))?):? \(({NUMBER}) pts?\)"):
        plan.add(found[1], {Role.MARK: column}, wording=found[2] or "", maximum=number(found[3]))
    if not plan.questions and plan.table.headed("latenesshms"):
        raise LogError(
            "The file has no per-question marks, only a total score. In Gradescope, download the "
            "grades of one assignment."
        )
    return _finish(plan, "Gradescope")


def zipgrade(plan: Plan, _: Choices) -> str | None:
    table = plan.body
    for response, found in matching(plan, r"Stu(\d+)"):
        if points := table.headed(f"points{found[1]}"):
            key = table.headed(f"prikey{found[1]}", f"key{found[1]}")
            plan.add(f"Q{found[1]}", {Role.MARK: points, Role.RESPONSE: response, Role.KEY: key})
            plan.offer(Role.UNUSED, table.headed(f"mark{found[1]}"))
    if not plan.questions:
        return None
    guess_maxima(plan)
    plan.nobody = "0"
    if (version := table.headed("keyversion")) and len(version.sample) > 1:
        plan.offer(Role.PART, version)
        plan.guesses[plan.label(version)] = "Each key version is taken to have its own questions."
    plan.offer(Role.SECTION, table.headed("quizclass"))
    plan.offer(Role.UNUSED, table.headed("dataexported"))
    if (quiz := table.headed("quizname")) and len(quiz.sample) == 1:
        plan.quiz = quiz.sample[0]
    plan.offer(Role.QUIZ if quiz and len(quiz.sample) > 1 else Role.UNUSED, quiz)
    return _finish(plan, "ZipGrade")


def iclicker(plan: Plan, _: Choices) -> str | None:
    """Its scores may include points for taking part, so responses are marked by the key."""
    remotes, columns = plan.body.columns[0], plan.body.columns
    if not remotes.mostly(re.compile(r"#[0-9A-F]{8}|\D*").fullmatch) or "#" not in "".join(
        remotes.sample
    ):
        return None
    for response, score in pairwise(columns):
        if (
            found := re.fullmatch(r"\D+(\d+)(?:\|.*)?", response.header)
        ) and score.key in words.SCORE:
            plan.add(f"Q{found[1]}", {Role.RESPONSE: response})
    if not plan.questions:
        return None
    plan.offer(Role.ID, remotes)
    plan.takes_one_option = True
    notes = plan.body.rows[~remotes.test(lambda text: text.startswith("#"))]
    plan.change_rows({int(row): Row.KEY if row == notes[-1] else Row.NOTE for row in notes[:3]})
    return "iClicker"


def webwork(plan: Plan, _: Choices) -> str | None:
    """STATUS is a share already. A problem that was never tried has 0 there and in both counts."""
    above = {words.key(row[0]): row for row in plan.table.above.values()}
    if "probnumber" not in above:
        return None
    for column, _found in matching(plan, r"status(?:\.\d+)?"):
        name, place, worth = (
            above[label][column.position] if label in above else ""
            for label in ("setname", "probnumber", "probvalue")
        )
        if number(worth) == 0:
            continue
        label = f"{name}: {place}" if name else place
        facts = {"maximum": number(worth), "is_share": True, "idle": frozenset("0")}
        question = plan.add(label, {Role.MARK: column}, **facts)
        counts = plan.body.columns[column.position + 1 : column.position + 3]
        plan.offer(Role.STATUS, *(one for one in counts if "corr" in one.key), question=question)
        if not plan.columns(Role.STATUS, question):
            plan.guesses["untried"] = "Without counts of tries, a problem never tried is wrong."
        plan.quiz = None
    return _finish(plan, "WeBWorK")


def open_edx(plan: Plan, _: Choices) -> str | None:
    """ "X (Earned)" and then "X (Possible)", which is mostly the same for everyone."""
    split = dict(matching(plan, r"(.+) \((\D{3,30})\)"))
    pairs = [
        (earned, possible, split[earned][1])
        for earned, possible in pairwise(split)
        if split[earned][1] == split[possible][1]
        and sum(not is_number(it) for it in earned.sample) < 3
    ]
    fixed = [
        one for _, one, _ in pairs if len(set(map(number, filter(is_number, one.sample)))) == 1
    ]
    if len({split[one][2] for one in fixed}) != 1 or 2 * len(fixed) < len(pairs):
        return None
    pairs = [pair for pair in pairs if split[pair[1]][2] == split[fixed[0]][2]]
    if 3 * len(pairs) < len(split):
        return None
    for earned, possible, label in pairs:
        plan.add(label, {Role.MARK: earned, Role.MAXIMUM: possible})
    plan.quiz = None
    return _finish(plan, "Open edX")


def brightspace_grades(plan: Plan, _: Choices) -> str | None:
    """ "Quiz 1 Points Grade <Numeric MaxPoints:5 Weight:10>", and "#" at the end of each row."""
    if not any(column.sample == ["#"] for column in plan.body.columns):
        return None
    pattern = rf"(.+?)(?: Points Grade(?=$| <)|(?= <))(?: <[^:<>]+: ?({NUMBER})[^<>]*>)?"
    weighted = dict(matching(plan, r".+ Weighted Grade(?: <.*)?"))
    plan.offer(Role.UNUSED, *weighted)
    for column, found in matching(plan, pattern):
        if column not in weighted:
            plan.add(found[1], {Role.MARK: column}, maximum=number(found[2] or ""))
            plan.quiz = None
    if weighted and not plan.questions:
        raise LogError(
            "The file has only weighted grades, which do not show each item's marks. Export it "
            'again with "Points grade" ticked.'
        )
    return _finish(plan, "Brightspace grades")


def blackboard(plan: Plan, _: Choices) -> str | None:
    """Six columns to a question, once or repeated. The first holds its own header and a place.

    Pools put different questions in one place, so they go by their wording.
    """
    offsets = {Role.WORDING: 1, Role.RESPONSE: 2, Role.MAXIMUM: 3, Role.MARK: 5}
    for column in plan.body.columns[:-5]:
        stem, group = column.key.rstrip("0123456789"), beside(plan, column, offsets)
        is_place = (
            len(stem) > 5
            and stem not in words.QUESTION_WORD
            and column.mostly(partial(_counts_on_from, stem))
        )
        if is_place and group[Role.MAXIMUM].mostly(is_number):
            question = plan.add("", group)
            plan.offer(Role.MARK, plan.body.columns[column.position + 4], question=question)
            plan.offer(Role.PART, column, question=question)
    if not _finish(plan, "Blackboard"):
        return None
    plan.draws_questions = plan.has_markup = True
    responses = (one for it in plan.questions for one in plan.columns(Role.RESPONSE, it))
    plan.nothing = frozenset(
        it for one in responses for it in one.values if _UNANSWERED.fullmatch(it)
    )
    plan.asked_twice = _asked_twice(plan)
    return "Blackboard"


def _asked_twice(plan: Plan) -> frozenset[str]:
    """The wordings that some pupil had in two places, as with "Name the shape"."""
    pupils = combinations(np.zeros(len(plan.body), int), *(it.codes for it in plan.identifying))[0]
    places = defaultdict(set)
    for question in plan.questions:
        asked, at = (plan.column(role, question) for role in (Role.WORDING, Role.PART))
        if asked and at:
            for pupil, wording, place in zip(pupils, asked.texts, at.texts, strict=True):
                places[pupil, wording].add(place)
    return frozenset(wording for (_, wording), its in places.items() if len(its) > 1 and wording)


def _counts_on_from(stem: str, text: str) -> bool:
    return text[-1].isdigit() and words.key(text).rstrip("0123456789") == stem


def _finish(plan: Plan, layout: str) -> str | None:
    if not plan.questions:
        return None
    find_sitters(plan)
    return layout
