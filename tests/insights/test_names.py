from hypothesis import given, settings
from hypothesis import strategies as st

from livekt_core import Log
from livekt_core.insights.names import display_names, without_names
from tests.insights.helpers import log_of


def named(names, hidden=False):
    roster = {student: {"name": name} for student, name in names.items()}
    return display_names(log_of([], roster), hidden)


def test_names_sort_as_a_register_does_and_namesakes_are_told_apart():
    labels = named({"1": "Zoe", "2": "Sam", "3": "Sam", "4": "Émile", "10": "", "9": ""})
    assert labels.tolist() == ["Émile", "ID 9", "ID 10", "Sam (1)", "Sam (2)", "Zoe"]
    assert named({"1": "Sam", "2": "Sam", "3": "Sam (1)"}).is_unique


@settings(max_examples=20)
@given(st.sets(st.text(min_size=1), min_size=1, max_size=40).map(sorted))
def test_aliases_differ_hold_no_name_and_stay_when_someone_joins(students):
    names = dict.fromkeys(students, "Sam")
    aliases = named(names, hidden=True)
    assert aliases.is_unique
    assert aliases.str.fullmatch(r"Pupil \d{3}").all()
    assert named(names | {"newcomer": "Abe"}, hidden=True)[aliases.index].equals(aliases)


def test_hiding_names_numbers_the_responses_that_hold_one():
    roster = {"1": {"name": "Zoë B Müller"}, "2": {"name": "李明", "email": "lm2031@example.org"}}
    said = [
        "I asked zoe",
        "MULLER's way",
        "和李明一起",
        "lm2031",
        "i asked Zoe",
        "B",
        "1",
        "an example",
    ]
    log = log_of([("1", "q", "", 0)] * len(said), roster)
    log = Log(log.answers.assign(response=said), log.enrolled)
    numbered = [f"(hidden {number})" for number in (1, 2, 3, 4, 1)]
    assert without_names(log, [log]).answers["response"].tolist() == numbered + said[5:]
