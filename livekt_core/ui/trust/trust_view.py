"""The parts of the page that asks how far the model can be trusted."""

import pandas as pd
import streamlit as st

from livekt_core.errors import ModelError
from livekt_core.evaluation import replay
from livekt_core.insights import wording
from livekt_core.insights.classroom import Classroom
from livekt_core.models import MODELS, Entry, comparable_models
from livekt_core.models.base import Rows
from livekt_core.ui.drawing import charts, markup, text
from livekt_core.ui.frame import links
from livekt_core.ui.state import replays, session

BASELINE = MODELS["percent-correct"]


def rows_to_check(classroom: Classroom) -> Rows:
    return session.cached("rows to check", lambda: replay.rows_to_check(classroom.log))


def verdict(classroom: Classroom) -> bool:
    """Say in a sentence how the model did. False if there was nothing to check."""
    entry = session.model_entry()
    ours = _replayed(classroom, entry)
    right = int(ours["correct"].sum())
    checked = (
        f"{wording.counted(len(ours), 'answer')} from"
        f" {wording.counted(ours['student'].nunique(), 'pupil')}"
    )
    if len(ours) == replay.MOST_CHECKED:
        checked = f"a random {checked}"
    if replay.is_thin(ours):
        st.info(
            f"**It is too early to tell.** So far it can be checked on {checked}, {right} right. A"
            f" fair test needs {replay.STUDENTS_FOR_A_VERDICT} pupils,"
            f" {replay.ENOUGH_OF_EACH_OUTCOME} right answers and as many misses. Until then, take"
            " the chances as a rough guide."
        )
        links.link("add_results")
        return False

    lead = session.cached("lead", lambda: replay.lead(ours, _replayed(classroom, BASELINE)))
    if lead.low > 0:
        say, how, gap = st.success, "better than", "is more than luck"
    elif lead.high < 0:
        say, how, gap = st.warning, "worse than", "is more than luck, so lean on your gradebook"
    else:
        say, how, gap = st.info, "about as well as", "could be luck"
    say(
        f"**On this class, {entry.title} predicts {how} percent correct.** Over {checked}, the gap"
        f" {gap}."
    )
    return True


def models(classroom: Classroom) -> None:
    """The chosen model, percent correct, and each other model that has been asked for."""
    first = [session.model_entry(), BASELINE]
    table = st.container()
    cards = {entry.title: _scorecard(classroom, entry) for entry in first}
    st.caption(
        "Here a **flag** is an answer given under a 50% chance beforehand. A **pair** is one right "
        "answer and one miss, in order if the right one had the higher chance: guessing gets 50 "
        "(statisticians call this the AUC). In brackets is the range that luck leaves open, a 95% "
        "interval. Each pupil's first answer is not counted. Percent correct is smoothed, as if "
        "each pupil began with one right answer and one miss."
    )
    others = [entry for entry in comparable_models() if entry not in first]
    with st.container(horizontal=True, vertical_alignment="center"):
        for entry in others:
            try:
                done = replays.has_run(entry, rows_to_check(classroom))
                if done or st.button(f"Compare with {entry.title}", help=entry.summary):
                    cards[entry.title] = _scorecard(classroom, entry)
                    if entry.attribution:
                        st.caption(entry.attribution)
            except ModelError as error:
                st.error(f"**{entry.title} could not run.** {text.markdown(error)}")
    with table:
        markup.show("trust.models", cards)


def calibration(classroom: Classroom) -> None:
    entries = session.model_entry(), BASELINE
    chart, note = st.columns([3, 2], gap="large", vertical_alignment="center")
    with chart:
        bins = {entry.title: _scorecard(classroom, entry).calibration for entry in entries}
        charts.show(
            charts.calibration(bins), alt="The share of right answers at each predicted chance"
        )
    note.markdown(
        "Each point is a batch of answers that were given about the same chance.\n\nOn the dotted"
        " line, the chances came true. **Below** it they were too hopeful, and **above** it too"
        " gloomy."
    )


def fairness(classroom: Classroom) -> None:
    roster = classroom.log.roster
    columns = [column for column in ("section", "group") if roster[column].any()]
    if not columns:
        st.info(
            "Give pupils a section or a group, in your file or under Manage class, to compare how"
            " the model treats each."
        )
        return
    column = st.segmented_control(
        "Compare by", columns, default=columns[0], required=True, format_func=str.capitalize
    )
    ours = _replayed(classroom, session.model_entry())
    key = ("fairness", column)
    cards, hidden = session.cached(key, lambda: replay.by_group(ours, roster[column]))
    if cards:
        markup.show("trust.groups", cards)
    if unplaced := int((roster[column] == "").sum()):
        st.caption(f"Left out: {wording.counted(unplaced, 'pupil')} with no {column}.")
    if hidden:
        st.info(
            f"{wording.counted(hidden, column)} with fewer than {replay.SMALLEST_GROUP} pupils"
            f" {'is' if hidden == 1 else 'are'} hidden: the figures would be unreliable, and could"
            " point to individuals."
        )
    st.caption(
        "The model never sees sections or groups. Look for a group that is expected to do much"
        " worse than it did, or whose ranges do not overlap the others'."
    )


def _replayed(classroom: Classroom, entry: Entry) -> pd.DataFrame:
    rows = rows_to_check(classroom)
    return replay.replayed(classroom.log, rows, replays.run(classroom, entry, rows))


def _scorecard(classroom: Classroom, entry: Entry) -> replay.Scorecard:
    return session.cached(
        ("scorecard", entry.name), lambda: replay.scorecard(_replayed(classroom, entry))
    )
