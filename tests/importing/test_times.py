"""Dates in their many spellings, and the order that they give."""

import io
from zoneinfo import ZoneInfo

import pandas as pd
import pytest

from livekt_core import LogError, clock, read_log
from livekt_core.importing import export_csv
from tests.importing.helpers import read, refusal


@pytest.fixture(autouse=True)
def in_paris(monkeypatch):
    monkeypatch.setattr(clock, "local_zone", lambda: ZoneInfo("Europe/Paris"))


def table(*cells, header="time"):
    """One student's questions a, b, c... at the times in `cells`."""
    rows = (f"Ana\t{'abcdefgh'[n]}\t1\t{cell}" for n, cell in enumerate(cells))
    return "\n".join([f"student\tquestion\tcorrect\t{header}", *rows])


def order(text, **choices):
    return "".join(read(text, **choices).answers["question"])


@pytest.mark.parametrize(
    "spelling",
    [
        "2026-03-14 13:05:09",
        "2026-03-14T12:05:09Z",
        "2026-03-14 07:05:09 -0500",
        "2026-03-14 12:05:09 UTC",
        "2026/03/14 2:05:09 PM GMT+2",
        "14/03/2026 13:05:09",
        "3/14/26 1:05:09 pm",
        "14.3.2026, 13:05:09",
        "14/03/2026 13.05.09",
        "2026/03/14 2:05:09 PM OEZ",
        "2026/03/14 1:05:09 em",
        "2026-03-14T13:05:09+01",
        "Mar/14/2026 13:05:09",
        "Sat Mar 14 13:05:09 2026",
        "14-Mar-26 13:05:09",
        "Saturday, 14 March 2026, 1:05:09 PM",
        "March 14th, 2026 at 1:05:09 p.m.",
        "14 de marzo de 2026 13:05:09",
        "2026年3月14日 13:05:09",
        "1773489909",
        "1773489909000",
        "20260314130509",
        "46095.545243",
    ],
)
def test_spellings(spelling):
    assert read(table(spelling)).answers["time"][0] == pd.Timestamp("2026-03-14 13:05:09")


def test_midnight_and_noon():
    assert order(table("3/14/26 12:30 PM", "3/14/26 12:30 AM", "3/14/26 1:00 PM")) == "bac"


def test_zoned_times_follow_the_clocks_going_forward():
    answers = read(table("2026-03-29 00:30 UTC", "2026-03-29 09:30 UTC")).answers
    assert answers["time"].dt.hour.tolist() == [1, 11]


def test_one_plain_date_settles_the_whole_column():
    assert order(table("01/03/2026", "02/01/2026", "13/01/2026")) == "bca"
    assert order(table("01/03/2026", "02/01/2026", "01/13/2026")) == "acb"


def test_dates_are_asked_about_only_if_the_order_depends_on_it():
    text = table("01/03/2026", "02/01/2026")
    assert refusal(text).choice == "day_first"
    assert (order(text, day_first=True), order(text, day_first=False)) == ("ba", "ab")
    days_apart = read(table("02/03/2026", "05/03/2026")).answers["time"]
    assert days_apart.dt.month.tolist() == [3, 3]


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        (("13/01/2026", "01/13/2026"), "mixes day-first and month-first"),
        (("2026-01-12", "2026-01-13", "2026-02-31"), '"2026-02-31", in row 4.*not a date'),
    ],
)
def test_impossible_dates(cells, cause):
    with pytest.raises(LogError, match=cause):
        read(table(*cells))
    assert order(table(*cells), columns={"time": ""}).startswith("ab")


def test_a_date_and_a_time_in_two_columns():
    text = table(
        "14/03/2026\t1:05 pm", "14/03/2026\t9:30", "13/03/2026\t23:00", header="date\ttime"
    )
    assert order(text) == "cba"


def test_a_missing_time_stays_after_the_row_before_it():
    assert order(table("2026-01-03", "", "2026-01-01", "-", "2026-01-02")) == "cdeab"


def test_ties_keep_the_order_of_the_file_unless_it_is_newest_first():
    assert order(table("2026-01-01", "2026-01-01", "2026-01-02")) == "abc"
    assert order(table("2026-01-02", "2026-01-01", "2026-01-01")) == "cba"


def test_a_bare_count_of_seconds_keeps_the_gaps():
    answers = read(table("4179454", "4118153", "4179485")).answers
    assert answers["time"].diff().dt.total_seconds().tolist()[1:] == [61301, 31]


def test_a_count_of_seconds_is_exported_without_a_made_up_date():
    log = read_log(io.StringIO(table("4118153", "4179454")))
    assert "47 days 15:55:53" in export_csv(log)
    assert read(export_csv(log)).answers["time"].equals(log.answers["time"])


def test_one_files_plain_date_settles_the_others():
    files = [table("03/04/2026 09:00"), table("03/04/2026 09:00", "03/14/2026 09:00")]
    times = read_log([io.StringIO(text) for text in files]).answers["time"]
    assert times.dt.strftime("%d %B").tolist() == ["04 March", "14 March"]


def test_unclear_dates_are_asked_about_if_the_order_of_files_depends_on_them():
    files = [table("01/03/2026"), table("02/01/2026").replace("Ana", "Bo")]
    with pytest.raises(LogError, match="changes the order"):
        read_log([io.StringIO(text) for text in files])


def test_small_counts_give_an_order_and_no_dates():
    assert order(table("2", "3", "1")) == "cab"
    assert read(table("2", "3", "1")).answers["time"].isna().all()


def test_numbers_under_livekts_own_headers_are_a_clock():
    assert order(table("100", "9", "10")) == "bca"


@pytest.mark.parametrize("cells", ["31 8 12", "31 12 8", "0:31 0:08 0:12", "131000 8000 12000"])
def test_what_may_be_a_duration_is_asked_about(cells):
    text = table(*cells.split()).replace("student", "pupil")
    assert "when each answer was given or how long" in str(refusal(text))
    assert order(text, columns={"time": ""}) == "abc"
    assert order(text, columns={"time": "time"}).endswith("a")


def test_other_dates_are_not_the_time():
    assert order(table("2012-05-01", "2011-01-01", header="date of birth")) == "ab"
