import csv
import io

import pandas as pd
import pytest
from playwright.sync_api import expect

from livekt_core import predict
from livekt_core.importing import read_file
from livekt_core.paths import APP_ROOT
from livekt_core.store import Store
from tests.insights.weeks import sample_table


def test_ten_tabs_on_ten_classes_each_get_their_own_numbers(serve, visit):
    # The same pupils and questions in every class, so that nothing but the class tells them apart.
    quiz = pd.read_csv(APP_ROOT / "sample_data" / "quiz.csv")
    class_ids = []
    for seed in range(10):
        outcomes = quiz["correct"].sample(frac=1, random_state=seed).to_numpy()
        saved, _ = Store().add_as_class(f"Set {seed}", [read_file(quiz.assign(correct=outcomes))])
        class_ids.append(saved.id)

    server = serve()
    tabs = [visit(server, "model") for _ in class_ids]
    for tab, class_id in zip(tabs, class_ids, strict=True):  # without waiting, so that they overlap
        tab.page.goto(f"{server.url}/?class={class_id}", wait_until="commit")

    for tab, class_id in zip(tabs, class_ids, strict=True):
        rows = csv.DictReader(io.StringIO(tab.download("Download table")))
        shown = {row["Pupil"]: float(row["Chance on next"]) for row in rows}
        alone = predict(Store().load(class_id)).set_index("student")["p_correct"]
        assert shown == pytest.approx(alone.to_dict(), abs=0.011)


def test_a_change_in_one_tab_reaches_another_untouched(serve, visit):
    Store().add_as_class("7A", [read_file(sample_table())])
    server = serve()
    idle, busy = visit(server, ""), visit(server, "quiz")
    before = len(sample_table())
    expect(idle.main.get_by_text(f"{before:,} answers")).to_be_visible()
    busy.click("Leave it out")
    after = len(Store().load(1).answers)
    assert after < before
    expect(idle.main.get_by_text(f"{after:,} answers")).to_be_visible()
