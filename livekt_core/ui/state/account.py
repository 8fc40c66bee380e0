"""Whose dashboard this is: the owner of the computer, or one teacher on a school's server."""

from contextlib import AbstractContextManager, nullcontext

import streamlit as st

from livekt_core.school import limits
from livekt_core.school.logins import Login, School
from livekt_core.store import Store
from livekt_core.ui.drawing import text

school: School | None = None  # set by `livekt serve`, before anything is served


def login() -> Login | None:
    """None on one's own computer. On a server, a page whose login has ended goes no further."""
    if not school:
        return None
    if not (found := school.login(str(st.user.get("login")))):
        st.stop()
    return found


def store() -> Store:
    if not school:
        return Store()
    # Outside a page's run there is no user, and then there must be no store.
    if not (found := login()):
        raise PermissionError
    return found.teacher.store


def turn() -> AbstractContextManager[object]:
    """Many tabs get one teacher no more of the server."""
    return school.usage[it.teacher.folder].turns if school and (it := login()) else nullcontext()


def sign_out_button() -> None:
    if school and (found := login()):
        st.caption(text.markdown(found.teacher.listed_as.removeprefix("sub:")))
        st.button("Sign out", on_click=school.sign_out, args=(found,), size="small")


def warn_of_upload_limit() -> None:
    """Beforehand, since the uploader cannot show why a file was refused."""
    if school and (found := login()):
        left = school.usage[found.teacher.folder].megabytes_left
        if left < limits.FILE_MEGABYTES:
            st.warning(
                f"You can upload {limits.UPLOAD_MEGABYTES} MB in {limits.UPLOAD_MINUTES} minutes, "
                f"and have {left:.0f} MB left. For a larger file, wait a few minutes."
            )


def place() -> str:
    return "your school's server" if school else "this computer"
