"""From the records of a file to the form in which a class keeps them."""

from dataclasses import replace
from itertools import starmap

import numpy as np
import pandas as pd

from livekt_core.clock import TIME
from livekt_core.gradebook import attempts
from livekt_core.gradebook.book import Gradebook
from livekt_core.gradebook.entries import FILE_ANSWER, NO_TIME, Asked, Person, PlacedFile
from livekt_core.records import Imported


def unplaced(imported: Imported, import_id: int = 0) -> PlacedFile:
    """Each person still goes by the file's own id, and no question has an identity."""
    table = imported.answers
    details = imported.students.reindex(columns=Person._fields[1:], fill_value="")
    people = [Person(*row) for row in details.itertuples(name=None)]
    kinds = ["question", "skill", "quiz", *["slot"] * ("slot" in table)]
    entries = table.groupby(kinds, sort=False)
    answers = np.zeros(len(table), FILE_ANSWER)
    answers["person"] = imported.students.index.get_indexer(pd.Index(table["student"]))
    answers["asked"], answers["score"] = entries.ngroup(), table["score"]
    answers["response"], responses = table["response"].factorize()
    times = table["time"].to_numpy(TIME)
    if "utc" in table:
        answers["is_utc"] = is_utc = table["utc"].notna().to_numpy()
        times = np.where(is_utc, table["utc"].to_numpy(TIME), times)
    answers["time"], answers["source_id"] = times.view("i8"), table.get("attempt", 0)
    if "began" in table:
        began = table["began"].to_numpy(TIME).view("i8")
        answers["time"], answers["offset"] = began, answers["time"] - began
    title = imported.quiz or ""

    def as_asked(question: str, skill: str, heading: str, slot: str = "") -> Asked:
        label = slot or question
        asked = Asked(label, skill, "" if title else heading, *imported.questions.get(question, ()))
        drawn_as = max(question, asked.wording, key=len) if slot else ""
        return asked._replace(tool_id=imported.tool_ids.get(label, ""), drawn_as=drawn_as)

    asked = list(starmap(as_asked, entries.size().index))
    return PlacedFile(
        name=imported.file_name,
        layout=imported.layout,
        title=title,
        digest=imported.digest,
        people=people,
        students=[person.key for person in people],
        asked=asked,
        answers=answers,
        responses=list(map(str, responses)),
        remembered=imported.remembered,
        import_id=import_id,
        origin=imported.origin,
    )


def aligned(book: Gradebook, file: PlacedFile, repeats: bool) -> PlacedFile:
    """`file` with the class's own times for the attempts that it has on another clock.

    They then pair up at any recount, wherever this computer is by then. Only a file that is
    known to be one that `repeats` may be in a zone that it does not state.
    """
    answers, new = file.answers.copy(), book.numbered(file)
    for quiz in file.quizzes:
        part = np.flatnonzero((new["quiz"] == quiz) & (new["time"] != NO_TIME))
        old = book.results.attempts[book.results.repeatable(new[part], quiz)]
        if not len(old := old[old["time"] != NO_TIME]):
            continue
        local = attempts.shifted(old)
        shift = attempts.zone_shift(local, attempts.shifted(new[part])) if repeats else 0
        in_old, in_new = attempts.pair_up(local, attempts.shifted(new[part], shift))
        is_far = np.abs(old["time"][in_old] - new["time"][part[in_new]]) >= attempts.MINUTE
        for name in ("time", "is_utc"):
            answers[name][part[in_new[is_far]]] = old[name][in_old[is_far]]
    return replace(file, answers=answers)
