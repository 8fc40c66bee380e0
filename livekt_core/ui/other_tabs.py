"""Makes every other open tab draw itself again.

Streamlit has no public way to. Polling from each tab would do, but every run clears away the files
that other tabs are about to download.
"""

from streamlit import runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx


def redraw() -> None:
    own = get_script_run_ctx()
    sessions = getattr(runtime.get_instance(), "_session_mgr", None)  # tests run without one
    for tab in sessions.list_active_sessions() if sessions else ():
        if own and tab.session.id != own.session_id:
            tab.session.request_rerun(tab.session._client_state)
