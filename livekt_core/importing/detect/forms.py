"""Google Forms and Microsoft Forms, where even the pupil's name may be a question."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

from livekt_core.importing import words
from livekt_core.importing.cells import NUMBER, is_number, number, words_in
from livekt_core.importing.choices import Choices
from livekt_core.importing.dates import has_clock
from livekt_core.importing.detect import sittings
from livekt_core.importing.detect.clock import find_start
from livekt_core.importing.detect.people import find_people, holds_names, is_email
from livekt_core.importing.marks import is_tick
from livekt_core.importing.plan import Plan
from livekt_core.importing.roles import Role
from livekt_core.importing.table import Column, find
from livekt_core.importing.times import is_dated

_SCORE = re.compile(rf"(?:{NUMBER}|[-–—]+) ?/ ?({NUMBER})")
_TOTAL = re.compile(rf"{NUMBER} / {NUMBER}")
_NAME_PARTS = {*words.FIRST_NAME, *words.LAST_NAME}


def google(plan: Plan, _: Choices) -> str | None:
    """ "X", "X [Score]" and "X [Feedback]", with scores like "1.00 / 2"."""
    suffixed = dict(sittings.matching(plan, r"(.*?) ?\[([^\[\]\d]{1,40})\]"))
    scored = Counter(found[2] for one, found in suffixed.items() if one.mostly(_SCORE.fullmatch))
    worded, suffix = _by_header(plan), max(scored, key=scored.__getitem__, default=None)
    scores = {one: found[1] for one, found in suffixed.items() if found[2] == suffix}
    if not any(wording in worded for wording in scores.values()):
        return None
    asked = []
    for column, wording in scores.items():
        # Two questions may have the same wording, and then their columns pair up in order.
        response = worded[wording].pop(0) if worded[wording] else None
        maxima = [number(found[1]) for found in map(_SCORE.fullmatch, column.sample) if found]
        if max(maxima, default=0) > 0 and not words.is_person(words.key(wording)):
            columns = {Role.MARK: column, Role.RESPONSE: response}
            plan.add(wording or "Question", columns, wording=wording, maximum=max(maxima))
        elif response:
            asked.append(response)
    _find_respondents(plan, [one for one in plan.free if one not in {*suffixed, *asked}], asked)
    sittings.ask_about_essays(plan)
    return "Google Forms quiz"


def microsoft(plan: Plan, _: Choices) -> str | None:
    """ "X", "Points - X" and "Feedback - X", with no maximum anywhere."""
    worded = _by_header(plan)
    by_prefix: defaultdict[str, dict[Column, Column]] = defaultdict(dict)
    for column, found in sittings.matching(plan, r"(\D{1,30}?)(?: [-–—] | ?[:：] ?)(.+)"):
        # Where a question repeats a header, such as "Name", only its own column gets a number.
        if namesakes := [*worded[found[2]], *worded[f"{found[2]}2"]]:
            response = min(namesakes, key=lambda one: abs(column.position - one.position - 0.5))
            by_prefix[found[1]][column] = response
    numeric = {
        prefix: sum(one.mostly(is_number) for one in its) for prefix, its in by_prefix.items()
    }
    known = [prefix for prefix in by_prefix if words.key(prefix) in words.SCORE]
    if not known and (len(numeric) < 2 or not any(numeric.values())):
        return None
    pairs = by_prefix[known[0] if known else max(numeric, key=numeric.__getitem__)]
    taken = {one for its in by_prefix.values() for pair in its.items() for one in pair}
    asked = [response for points, response in pairs.items() if not (points.map(number) > 0).any()]
    _find_respondents(plan, [one for one in plan.free if one not in taken], asked)
    for points, response in pairs.items():
        if points.sample and response.position not in plan.uses:
            columns = {Role.MARK: points, Role.RESPONSE: response}
            plan.add(response.header, columns, wording=response.header)
    sittings.guess_maxima(plan)
    sittings.ask_about_essays(plan)
    return "Microsoft Forms quiz"


def linked_sheet(plan: Plan, _: Choices) -> str | None:
    """The sheet that a Google Form fills: a timestamp, one total, and the responses unmarked."""
    columns = plan.body.columns
    stamps = [one for one in columns if is_dated(one) and one.mostly(has_clock)]
    totals = [column for column in columns if column.mostly(_TOTAL.fullmatch)]
    if not totals and find(stamps, words.TIMESTAMP):
        # Saved as a workbook, "3 / 4" is the number 3 in a special format.
        totals = [column for column in columns if column.key in words.SCORE]
    # With no total at all, "Yes" under "Did you revise?" is still no mark.
    is_survey = not totals and any(column.header.endswith("?") for column in columns)
    if not stamps or not (len(totals) == 1 or is_survey):
        return None
    asked = [column for column in plan.free if column not in (stamps[0], *totals)]
    trial = Plan(plan.table)
    _find_respondents(trial, [], asked)
    responses = [column for column in asked if column.position not in trial.uses]
    if all(set(one.sample) <= {"0", "1"} or one.mostly(is_tick) for one in responses):
        return None
    _find_respondents(plan, stamps[:1], asked)
    for column in responses:
        plan.add(
            column.header or plan.label(column), {Role.RESPONSE: column}, wording=column.header
        )
    return "Google Forms responses"


def _by_header(plan: Plan) -> defaultdict[str, list[Column]]:
    columns = defaultdict(list)
    for column in plan.body.columns:
        columns[column.header].append(column)
    return columns


def _find_respondents(plan: Plan, about: Sequence[Column], asked: Sequence[Column]) -> None:
    """From what a form records `about` them, or else what it `asked` them."""
    find_people(plan, [*about, *asked])
    find_start(plan, about)
    if plan.columns(Role.NAME):
        return
    free = [one for one in asked if one.position not in plan.uses and one.sample]
    if hinted := [column for column in free if _asks_for_name(column) and not is_email(column)]:
        is_split = any(_NAME_PARTS & set(column.words) for column in hinted[:2])
        plan.offer(Role.NAME, *hinted[: 1 + is_split])
        return
    # Unmarked questions also ask for opinions, but a name comes first.
    first = [column for column in free[:1] if column.mostly(lambda text: " " in text)]
    if plan.identifying:
        found = [column for column in free if _echoes_addresses(plan, column)]
        found += [one for one in first if one.mostly(str.istitle) and _is_one_each(plan, one)]
    else:
        found = [*about, *first]
    for column in list(filter(holds_names, found))[:1]:
        plan.offer(Role.NAME, column)
        plan.guesses[plan.label(column)] = f'The column "{column.header}" is taken for names.'


def _echoes_addresses(plan: Plan, column: Column) -> bool:
    """As "Ana Ruiz" does beside aruiz@example.org."""
    pairs = zip(column.texts[:30], plan.identifying[0].texts, strict=False)
    echoes = [
        any(len(word) > 2 and word in own.lower() for word in words_in(name)) for name, own in pairs
    ]
    return 2 * sum(echoes) > len(echoes)


def _is_one_each(plan: Plan, column: Column) -> bool:
    return len(column.values) >= 0.9 * len(plan.identifying[0].values)


def _asks_for_name(column: Column) -> bool:
    hints = (hint for hint in words.NAME_HINT if not hint.isascii())
    hinted = words.NAME_HINT.keys() & column.words or any(hint in column.key for hint in hints)
    return bool(hinted) and words.SOMEONE_ELSE.keys().isdisjoint(column.words)
