"""Makes the teacher's other open tabs draw themselves again.

Streamlit has no public way to. Polling from each tab would do, but every run clears away the files
that other tabs are about to download.
"""

from collections.abc import Mapping

from streamlit import runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx

from livekt_core.ui.state import account


def redraw() -> None:
    own = get_script_run_ctx()
    sessions = getattr(runtime.get_instance(), "_session_mgr", None)  # tests run without one
    for tab in sessions.list_active_sessions() if sessions else ():
        if own and tab.session.id != own.session_id and _is_same_teacher(tab.session._user_info):
            tab.session.request_rerun(tab.session._client_state)


def _is_same_teacher(user: Mapping[str, object]) -> bool:
    if not (account.school and (own := account.login())):
        return True
    other = account.school.login(str(user.get("login")))
    return other is not None and other.teacher.folder == own.teacher.folder
