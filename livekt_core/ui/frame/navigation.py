"""The frame around every page: the sidebar, and what happens when something goes wrong."""

from pathlib import Path

import streamlit as st

from livekt_core.errors import LiveKTError, ModelError
from livekt_core.models import DEFAULT_MODEL, MODELS
from livekt_core.ui.drawing import markup, text, widgets
from livekt_core.ui.frame import address, freshness, links
from livekt_core.ui.state import account, session

_HERE = Path(__file__).parent


def main() -> None:
    st.set_page_config(page_icon=_HERE / "logo.svg", layout="wide", initial_sidebar_state=220)
    st.html(markup.STYLE)
    st.logo(_HERE / "wordmark.svg", icon_image=_HERE / "logo.svg", size="large")
    pages = {
        name: st.Page(links.file(name), title=f"{title} · LiveKT", default=name == links.HOME)
        for name, (title, _) in links.PAGES.items()
    }
    page = st.navigation(list(pages.values()), position="hidden")
    is_arriving = "tab" not in st.session_state and "class" not in st.query_params
    st.session_state.setdefault("tab", address.read())
    session.refresh()
    if (
        is_arriving
        and not page.url_path
        and len(session.saved_classes()) > 1
        and not any(source.feed for source in session.tab().sources.values())
    ):
        links.go("classes")
    session.leave_pages_other_than(page.url_path)
    with st.sidebar:
        _sidebar()
        freshness.status(page.url_path or links.HOME)
        address.write(session.tab())

    account.warn_of_upload_limit()
    if problem := session.tab().store_problem:
        st.error(text.markdown(problem))
    if announcement := st.session_state.pop("announcement", None):  # left by the page before
        st.toast(announcement, icon=":material/check:")
    try:
        with account.turn():
            page.run()
    except ModelError as error:
        _model_failed(error)
    except LiveKTError as error:
        st.error(text.markdown(error))


def _sidebar() -> None:
    tab = session.tab()
    titles = {
        key: f"Sample: {source.title}" if source.is_simulated else source.title
        for key, source in tab.sources.items()
    }
    widgets.choose(
        "Open class",
        titles,
        tab.class_key,
        session.open_class,
        placeholder="Choose a class",
        label_visibility="collapsed",
    )
    if len(tab.classes) > 1:
        links.link("classes")
    for group in (links.TEACHING, links.HOUSEKEEPING):
        with st.container(gap="xsmall"):
            for page in group:
                links.link(page)

    st.session_state["hide-names"] = tab.hide_names
    st.toggle(
        "Hide names",
        key="hide-names",
        on_change=lambda: session.hide_names(st.session_state["hide-names"]),
        help="For the projector. It holds in every tab and download, and after a restart.",
    )
    account.sign_out_button()


def _model_failed(error: ModelError) -> None:
    tab = session.tab()
    st.error(f"**{session.model_entry().title} could not run.** {text.markdown(error)}")
    if tab.model != DEFAULT_MODEL:
        st.button(
            f"Go back to {MODELS[DEFAULT_MODEL].title}",
            type="primary",
            on_click=setattr,
            args=(tab, "model", DEFAULT_MODEL),
        )
    links.link("model")
