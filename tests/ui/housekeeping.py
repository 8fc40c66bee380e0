"""Drives the Add results and Manage class pages through AppTest."""

import io
import re
from pathlib import Path

from streamlit.testing.v1 import AppTest

from livekt_core.importing import read_file
from livekt_core.store import Store
from livekt_core.ui.state.session import Tab


def saved_class(name, content):
    saved, _ = Store().add_as_class(name, [read_file(io.StringIO(content), name="quiz.csv")])
    return saved.id


def switch_names_off():
    Store().path.parent.mkdir(exist_ok=True)
    Store().path.with_name("hide-names").touch()


def open_page(page, class_id=None, hide_names=False):
    app = AppTest.from_file(Path(__file__).with_name("entry.py"), default_timeout=60)
    app.session_state["tab"] = Tab(str(class_id or ""), "percent-correct")
    if hide_names:
        switch_names_off()
    app.run().switch_page(f"../../pages/{page}.py").run()
    assert not app.exception
    return app


def literal(markdown):
    return re.sub(
        r"\\(.)|:red\[]|\*\*|^:orange\[|(?<=\*\*)]$", lambda match: match[1] or "", markdown
    )


def labelled(widgets, label):
    (widget,) = [widget for widget in widgets if literal(widget.label) == label]
    return widget


def click(app, label):
    labelled(app.button, label).click().run()
    assert not app.exception
    return app


def shown(app):
    """All the text that reaches the browser."""
    assert not app.exception
    kinds = ("markdown", "caption", "subheader", "info", "success", "warning", "error")
    texts = [literal(element.value) for kind in kinds for element in app.get(kind)]
    texts += [f"{box.label} {box.options}" for box in app.selectbox]
    return "\n".join(texts + [table.value.to_csv() for table in app.dataframe])
