"""Drop in results, check what was understood, and save them to a class."""

import streamlit as st

from livekt_core.errors import LogError
from livekt_core.importing import template_csv
from livekt_core.ui.adding import file_card, saving
from livekt_core.ui.adding.batch import batch_of
from livekt_core.ui.drawing import text, widgets
from livekt_core.ui.managing import history
from livekt_core.ui.moodle import syncing
from livekt_core.ui.state import account, session

with st.container(horizontal=True, vertical_alignment="center"):
    st.title("Add results")
    syncing.sync_button()
uploads = st.file_uploader(
    "Drop in one file or several, just as they were exported", accept_multiple_files=True
)
batch = batch_of(uploads, session.store())
readable = batch.readable
for draft in batch.drafts:
    if isinstance(draft.reading, LogError):
        file_card.refused(draft, draft.reading)
if readable or batch.receipt:
    saving.show(batch)

if not readable:
    st.markdown(
        "LiveKT reads results from Moodle, Canvas, Google Forms, Microsoft Forms, Kahoot, "
        "Gradescope and others, or your own spreadsheet with a row for each pupil. A class list "
        "gives names to pupils who are known only by e-mail. You see what "
        f"was read before anything is saved, and it stays on {account.place()}."
    )
    template = template_csv().encode("utf-8-sig")
    widgets.download_button("Template to type marks into", lambda: template, "livekt-template.csv")
if session.hiding_names():
    st.html('<style>[data-testid="stFileChipName"] { visibility: hidden }</style>')
if not batch.drafts:
    st.html('<style>[data-testid="stFileUploaderDropzone"] { padding: 3.5rem 2rem }</style>')
class_id = session.saved_class_id()
if not batch.drafts and class_id and (latest := session.store().imports(class_id)[:3]):
    st.subheader(f"Recently added to {text.markdown(session.title())}")
    history.show(class_id, latest)
