"""An online judge's submissions: a long table whose outcomes are verdicts."""

import math
import re

from livekt_core.importing import words
from livekt_core.importing.cells import quoted
from livekt_core.importing.choices import Choices
from livekt_core.importing.detect.long_table import claim
from livekt_core.importing.marks import ask_which_is_right, is_no_answer
from livekt_core.importing.plan import Plan
from livekt_core.importing.table import Column

_ACCEPTED = words.ranked("accepted ac ok correct")
_REJECTED = words.ranked("""
    wrong_answer time_limit_exceeded memory_limit_exceeded output_limit_exceeded runtime_error
    idleness_limit_exceeded compile_error compilation_error presentation_error time_limit
    memory_limit output_limit run_error compiler_error no_output partially_accepted partial_result
    security_violated restricted_function challenged hacked rejected wa tle mle ole re rte ce pe
    qle ile nzec
""")
_ALSO_WRONG = words.ranked("partial partially_correct wrong incorrect")
_UNJUDGED = words.ranked("""
    waiting compiling running running_judging judging testing pending queued queuing in_queue
    submitted skipped pending_rejudge rejudging system_error internal_error validator_error
    judgement_failed failed crashed input_preparation_crashed wj
""")
_KNOWN = _ACCEPTED | _REJECTED | _UNJUDGED
_TELLING = {*_REJECTED, "accepted", "ac"}  # "OK" and "Correct" turn up in any table
# Each judge words its verdicts in its own way. The first of these that fits says which is meant.
_WORDINGS = {
    "systemerror": re.compile("(?:system|internal|server|judg|checker).*(?:error|fail)"),
    "pending": re.compile("pending|waiting|queue|^running"),
    "rejected": re.compile("wrong.|error|exceed|fault$|nonzero|timeout|timedout"),
}
_DETAIL = re.compile(r" on (pre)?test \d+| ?\(.*", re.IGNORECASE)


def judge(plan: Plan, choices: Choices) -> str | None:
    candidates = list(map(plan.body.named, choices.headers("correct"))) or plan.free
    column = next(filter(_holds_verdicts, candidates), None)
    if not column or not (question := claim(plan, choices, column)):
        return None
    scores = {text: _score(text, choices) for text in column.values}
    question.legend = {text: score for text, score in scores.items() if score is not None}
    if unknown := [text for text, score in scores.items() if score is None]:
        cause = f"The verdict {quoted(unknown[:1])}, in {column.place_of(unknown[0])}, is unknown"
        plan.doubts[plan.label(column)] = ask_which_is_right(cause, column.values)
    return "Online judge"


def _verdict(text: str) -> str:
    return words.key(_DETAIL.sub("", text[:100]))


def _usual_wording(verdict: str) -> str:
    return next((usual for usual, wording in _WORDINGS.items() if wording.search(verdict)), verdict)


def _holds_verdicts(column: Column) -> bool:
    if words.is_person(column.key) or column.key in words.QUESTION or column.key in words.SKILL:
        return False
    verdicts = list(map(_verdict, column.sample[:12]))
    telling = column.key == "verdict" or any(one in _TELLING for one in verdicts)
    return telling and 2 * sum(_usual_wording(one) in _KNOWN for one in verdicts) > len(verdicts)


def _score(text: str, choices: Choices) -> float | None:
    verdict = _usual_wording(_verdict(text))
    if verdict in _UNJUDGED or is_no_answer(text):
        return math.nan
    if choices.right:
        return _verdict(text) in map(_verdict, choices.right)
    is_known = verdict in _ACCEPTED or verdict in _REJECTED or verdict in _ALSO_WRONG
    return verdict in _ACCEPTED if is_known else None
