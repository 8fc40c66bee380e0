"""A teacher's sheet of questions and their skills."""

from collections import defaultdict
from collections.abc import Sequence

from livekt_core.errors import LogError
from livekt_core.importing import words
from livekt_core.importing.sources import File, read_sheets
from livekt_core.importing.table import find
from livekt_core.log import SKILL_SEPARATOR, split_skills
from livekt_core.spreadsheet import unguard
from livekt_core.text import fold


def read_skill_sheet(file: File, questions: Sequence[str]) -> tuple[dict[str, str], list[str]]:
    """The skills of some of `questions`, and the entries that name none of them, or several.

    A question may be given without its quiz where no other quiz has it, and on several rows for
    several skills. A row without a skill says nothing.
    """
    sheet = read_sheets(file)[0]
    table = sheet.table("", sheet)
    question, skill = find(table.columns, words.QUESTION), find(table.columns, words.SKILL)
    if not question or not skill:
        raise LogError(
            'The sheet needs a column headed "Question" and one headed "Topic", with at least one '
            "row filled in. Download this class's table to start from."
        )
    by_spelling = defaultdict(list)
    for known in questions:
        for spelling in {fold(known), fold(known.partition(": ")[2])}:
            by_spelling[spelling].append(known)

    skills: defaultdict[str, list[str]] = defaultdict(list)
    exact, unknown = set(questions), []
    for entry, tag in zip(map(unguard, question.texts), map(unguard, skill.texts), strict=True):
        matches = [entry] if entry in exact else by_spelling.get(fold(entry), [])
        if entry and tag and len(matches) == 1:
            skills[matches[0]] += split_skills(tag)
        elif entry and tag:
            unknown.append(entry)
    tags = {one: SKILL_SEPARATOR.join(dict.fromkeys(its)) for one, its in skills.items()}
    return tags, unknown
