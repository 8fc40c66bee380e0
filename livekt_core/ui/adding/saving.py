"""Which classes the files go into, and saving them there."""

from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import PurePath
from typing import NamedTuple

import streamlit as st

from livekt_core.errors import LiveKTError
from livekt_core.importing.combining import pass_mark_of
from livekt_core.insights.wording import counted
from livekt_core.log import has_part_marks
from livekt_core.records import Imported
from livekt_core.store import ImportSummary, SavedClass
from livekt_core.store.routing import FIRST_NEW, UNDECIDED
from livekt_core.store.store import MAX_NAME_LENGTH
from livekt_core.text import unused
from livekt_core.ui.adding import file_card, who_is_who
from livekt_core.ui.adding.batch import Batch, Files, Receipt
from livekt_core.ui.drawing import text, widgets
from livekt_core.ui.frame import links
from livekt_core.ui.managing.settings import pass_mark_input
from livekt_core.ui.state import session


class _Order(NamedTuple):
    """What to save in one class, which is to be made and called `name` unless it is `saved`."""

    files: Files
    saved: SavedClass | None
    name: str
    pass_mark: float
    summary: ImportSummary


def show(batch: Batch) -> None:
    # A double click runs the page twice at once. The second run waits, and finds the receipt.
    with batch.turn:
        if not batch.receipt:
            _offer(batch)
    if receipt := batch.receipt:
        st.session_state["batch"] = Batch(receipt=receipt)
        st.session_state["announcement"] = receipt.announcement
        session.open_class(receipt.class_id)
        session.tab().quiz, session.tab().period = receipt.quiz, None
        links.go(receipt.page)


def _offer(batch: Batch) -> None:
    """Each class with the files that go to it, under one Save button."""
    classes = {one.id: one for one in session.saved_classes()}
    has_moved = batch.route(session.store(), list(classes.values()), session.saved_class_id())
    groups = batch.by_destination()
    top, notices = st.container(horizontal=True, vertical_alignment="bottom"), st.container()
    names = {class_id: saved.name for class_id, saved in classes.items()}
    options = names | _new_classes(
        list(groups), has_spare=len(batch.readable) > len(groups) or UNDECIDED in groups
    )
    orders: list[_Order] = []
    for draft in groups.pop(UNDECIDED, {}).values():
        with notices.container(border=True):
            st.warning(
                f"Which class is **{text.markdown(draft.shown_name)}** from? Its pupils' names or "
                "numbers do not make that certain.",
                icon=":material/help:",
            )
            send = partial(batch.choose, [draft])
            widgets.choose("Add to", options, None, send, key=draft.key("undecided"), width=260)
    for to, files in groups.items():
        if len(groups) > 1:
            st.divider()
        with top if len(groups) == 1 else st.container(horizontal=True):
            if len(options) > 1:
                send = partial(batch.choose, list(files.values()))
                key = f"add-to-{len(orders)}"
                widgets.choose("Add to", options, to, send, key=key, width=260)
            if to not in classes:
                names[to] = _new_name(to, list(files), names, is_only=len(groups) == 1)
        orders.append(_order(batch, to, classes.get(to), names[to], options))

    is_open = UNDECIDED in batch.by_destination() or any(
        outcome.is_open or who_is_who.unconfirmed(draft, outcome)
        for order in orders
        for draft, outcome in zip(order.files.values(), order.summary.files, strict=True)
    )
    clicked = top.button(_label(batch, len(groups)), key="save", type="primary", disabled=is_open)
    if has_moved:
        notices.warning(
            "A class has been made or deleted in another tab, so nothing was saved. Check where "
            "these results now go."
        )
    elif is_open:
        top.caption("Answer the questions below first.", width="content")
    elif clicked:
        with notices, st.spinner("Saving…"):
            batch.receipt = _save(batch, orders)


def _new_classes(destinations: Sequence[int], has_spare: bool) -> dict[int, str]:
    new = sorted({to for to in destinations if to < 0}, reverse=True)
    if has_spare or not new:
        new.append(min([FIRST_NEW + 1, *new]) - 1)
    return {to: f"New class {n}" if n > 1 else "A new class" for n, to in enumerate(new, 1)}


def _order(
    batch: Batch, to: int, saved: SavedClass | None, name: str, options: Mapping[int, str]
) -> _Order:
    files = batch.by_destination()[to]
    if not saved and session.saved_classes() and batch.chosen.keys().isdisjoint(files.values()):
        st.caption(
            "None of your classes has most of these pupils. "
            "If they used nicknames, choose their class above."
        )
    _say_order(files)
    pass_mark = _pass_mark(to, list(files), saved, batch.pass_mark)
    with st.spinner("Comparing with the class…"):
        summary = batch.preview(session.store(), to, saved, name)
    for place, (file, draft) in enumerate(files.items()):
        outcome, twin = summary.files[place], summary.twins.get(place)
        with file_card.understood(draft, file, outcome, twin, alone=len(batch.drafts) == 1):
            if len(files) > 1:
                move = partial(batch.choose, [draft])
                widgets.choose(
                    "Add this file to", options, to, move, key=draft.key("class"), width=200
                )
    return _Order(files, saved, name, pass_mark, summary)


def _say_order(files: Files) -> None:
    undated = [draft.shown_name for file, draft in files.items() if file.is_undated]
    if len(undated) > 1:
        st.info(
            "These have no dates, so they count as sat in this order: "
            f"{text.markdown(', '.join(undated))}. If that is wrong, add them one at a time."
        )


def _label(batch: Batch, classes: int) -> str:
    ready, total = len(batch.readable), len(batch.drafts)
    what = f"Save {ready} of {total} files" if ready < total else "Save"
    return f"{what} to {classes} classes" if classes > 1 else f"{what} and open the class"


def _new_name(to: int, files: Sequence[Imported], taken: Mapping[int, str], is_only: bool) -> str:
    sections = {section for file in files for section in file.students["section"] if section}
    guess = "My class" if is_only or session.hiding_names() else PurePath(files[0].file_name).stem
    guess = sections.pop() if len(sections) == 1 else guess
    guess = unused(guess[: MAX_NAME_LENGTH - 10], taken.values())
    typed = st.text_input(
        "Name of the class", "", MAX_NAME_LENGTH, f"class-name{to}", placeholder=guess, width=260
    )
    return typed.strip() or guess


def _pass_mark(
    to: int, files: Sequence[Imported], saved: SavedClass | None, asked: float | None
) -> float:
    current = saved.pass_mark if saved else asked or pass_mark_of(files)
    if saved and any(file.pass_mark for file in files) and not session.store().imports(saved.id):
        current = pass_mark_of(files)
    partial = sum(int(has_part_marks(file.answers).sum()) for file in files)
    if not partial:
        return current
    with st.container(horizontal=True, vertical_alignment="center"):
        chosen = pass_mark_input(current, key=f"pass-mark-{to}-{current}")
        st.caption(
            f"**{counted(partial, 'answer has', 'answers have')} part marks.** Those below the "
            "pass mark count as wrong. It holds for the whole class, and you can change it later."
        )
    return chosen


def _save(batch: Batch, orders: Sequence[_Order]) -> Receipt | None:
    store, done = session.store(), []
    try:
        for files, saved, name, pass_mark, _ in orders:
            what = list(files), [draft.corrections for draft in files.values()], pass_mark
            done.append(
                (saved, store.add(saved.id, *what)) if saved else store.add_as_class(name, *what)
            )
    except LiveKTError as error:  # caught here so that the files' cards stay on the page
        so_far = "".join(f" {saved.name} has been saved." for saved, _ in done)
        st.error(text.markdown(f"{error}{so_far}"))
        return None
    # Nothing from here on may call Streamlit, which would stop the run if there were a newer one.
    new, updated = (sum(getattr(summary, it) for _, summary in done) for it in ("new", "updated"))
    changed = f" and changed {updated:,}" if updated else ""
    where = f" in {len(done)} classes" if len(done) > 1 else ""
    has_answers = any(len(file.answers) for order in orders for file in order.files)
    what_was = f"{counted(new, 'new answer')}{changed}" if has_answers else "the class list"
    saved, outcome = done[0][0], done[0][1].files[-1]
    titles = (outcome.titles.get(quiz) for quiz in outcome.file.quizzes)
    return Receipt(
        frozenset(draft.upload.file_id for draft in batch.drafts),
        f"Saved {what_was}{where}.",
        saved.id,
        outcome.placed.placement.title or next(titles, None),
        "classes" if len(done) > 1 else "quiz",
    )
