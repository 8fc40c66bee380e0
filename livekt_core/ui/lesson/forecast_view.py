"""A forecast of a whole quiz, and the other classes that can tell the model about it."""

from typing import NamedTuple

import pandas as pd
import streamlit as st

from livekt_core.errors import LiveKTError
from livekt_core.insights import outlook, sentences, wording
from livekt_core.insights.classroom import MOST_SKILLS, Classroom
from livekt_core.insights.context import as_called_here
from livekt_core.insights.overlap import Overlap, overlap
from livekt_core.insights.quizzes import Quiz
from livekt_core.insights.topics import with_topics
from livekt_core.ui.drawing import markup, text, widgets
from livekt_core.ui.frame import links
from livekt_core.ui.state import session
from livekt_core.ui.state.sources import FOLLOWED, Source

_MOST_ROWS, _MOST_QUIZZES = 200, 15


class _Peer(NamedTuple):
    source: Source
    overlap: Overlap


class _Choice(NamedTuple):
    paper: pd.DataFrame
    students: pd.Index
    peer: _Peer | None = None


def next_quiz(classroom: Classroom, names: pd.Series) -> None:
    offer_context(classroom, by_topics=True)
    choices = _choices(classroom, _known_peers(classroom), names.index)
    label = st.selectbox("Forecast", choices, key=widgets.key_for("forecast", *choices), width=560)
    paper, students, peer = choices[label]

    def work_out() -> outlook.Outlook:
        if not peer:
            return outlook.outlook(classroom, paper, students)
        called = paper["question"].map(as_called_here(classroom.log, peer.overlap.other))
        return outlook.outlook(_informed(classroom, peer), paper.assign(question=called), students)

    found = session.cached(("outlook", label, peer and peer.source.revision), work_out)
    st.markdown(
        f"**How many of the {wording.counted(found.questions, 'question')} each pupil will "
        "probably get right.** About four in five will score within their range. "
        + sentences.what_is_known(found)
    )
    rows = found.scores.sort_values(["likely", "low"], kind="stable").head(_MOST_ROWS)
    markup.show("lesson.ranges", found, rows, names, {})
    if len(rows) < len(found.scores):
        st.caption(f"The lowest {len(rows)} of {len(found.scores):,} pupils.")
    links.link("model", "Choose which other classes the model reads")


def review(classroom: Classroom, quiz: Quiz, students: pd.Index) -> outlook.Review | None:
    """Of the forecast that `next_quiz` made, which read the class that had sat the quiz."""

    peers = (it for it in _known_peers(classroom) if it.overlap.questions & {*quiz.questions})
    peer = next(peers, None)
    key = ("review", quiz.title, session.tab().section, peer and peer.source.revision)
    return session.cached(key, lambda: outlook.review(_informed(classroom, peer), quiz, students))


def offer_context(classroom: Classroom, by_topics: bool = False) -> None:
    """The class with most questions in common. Shared topics alone help much less."""
    context = session.tab().context
    unused = (one for one in _known_peers(classroom) if one.source.key not in context)
    if (peer := next(unused, None)) and ((shared := len(peer.overlap.questions)) or by_topics):
        title = text.markdown(peer.source.title)
        with st.container(horizontal=True, vertical_alignment="center"):
            what = wording.counted(shared, "question") if shared else "topics"
            st.info(f"**{title}** has {what} in common with this class. Its results would help.")
            if widgets.list_button(f"Use {title} too", peer.source.key):
                session.set_context([*context, peer.source.key])
                st.rerun()


def _informed(classroom: Classroom, peer: _Peer | None) -> Classroom:
    if not peer or peer.source.key in session.tab().context:
        return classroom
    return classroom.also_reading(peer.overlap.other)


def _known_peers(classroom: Classroom) -> list[_Peer]:
    others = [one for one in session.saved_classes() if one.id != session.saved_class_id()]
    is_apart = session.is_simulated() or session.tab().class_key == FOLLOWED
    sources = [] if is_apart else [session.tab().sources[str(it.id)] for it in others]
    return session.cached(("peers", *others), lambda: _peers(classroom, sources))


def _peers(classroom: Classroom, sources: list[Source]) -> list[_Peer]:
    own, peers = classroom.log, []
    for source in sources:
        try:
            log = source.load()
        except LiveKTError:  # its own pages name the damage
            continue
        if not log or log.answers.empty:
            continue
        log = with_topics(session.presented(log, [log, own]))
        if found := overlap(own, log):
            peers.append(_Peer(source, found))
    return sorted(peers, key=lambda peer: -len(peer.overlap.questions))


def _choices(classroom: Classroom, peers: list[_Peer], everyone: pd.Index) -> dict[str, _Choice]:
    choices = {
        f"{quiz.title}, which {peer.source.title} has sat": _Choice(
            outlook.paper_of(quiz), everyone, peer
        )
        for peer in peers
        for quiz in peer.overlap.ahead[:_MOST_QUIZZES]
    }
    for topic in classroom.skills[:MOST_SKILLS] or [""]:
        label = f"{outlook.TOPIC_QUESTIONS} new questions" + f" on {topic}" * bool(topic)
        choices[label] = _Choice(outlook.paper_on(topic), everyone)
    for quiz in classroom.sound_quizzes[::-1][:_MOST_QUIZZES]:
        if away := list(quiz.absentees):
            label = (
                f"{quiz.title}, for the {wording.counted(len(away), 'pupil')} who did not sit it"
            )
            choices[label] = _Choice(outlook.paper_of(quiz), pd.Index(away))
    return choices
