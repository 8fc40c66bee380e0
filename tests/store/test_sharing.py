"""Classes that sat one quiz share its questions and their tags, and no others."""

import pytest

from livekt_core.gradebook.placing import Corrections
from livekt_core.insights.context import with_context
from tests.gradebook.files import forms, grid, rows

WORDINGS = ["What is half of 28?", "Round 6.48 to one decimal place"]


def skills(store, class_id):
    return [skill for _, skill in dict.fromkeys(rows(store.load(class_id), "question", "skill"))]


def in_common(store, class_id, other):
    """The questions on which the model sees both classes."""
    answers = with_context(store.load(class_id), [store.load(other)]).answers
    pupils = answers.groupby("question", sort=False)["student"].nunique()
    return list(pupils.index[pupils == 2])


@pytest.fixture
def parallel(store):
    marks = {"8A": {"Al": "10"}, "8B": {"Bo": "01"}}
    return [store.add_as_class(it, [grid(f"fractions {it}", marks[it])])[0].id for it in marks]


def test_worded_questions_are_shared_unasked_and_tags_go_both_ways(store):
    one, _ = store.add_as_class("8A", [forms("Monday", WORDINGS, {"Al": "10"})])
    store.set_skills(one.id, {WORDINGS[0]: "Halves"})
    other, _ = store.add_as_class("8B", [forms("Friday", WORDINGS, {"Bo": "11"})])
    store.set_skills(other.id, {WORDINGS[1]: "Rounding"})
    assert skills(store, one.id) == skills(store, other.id) == ["Halves", "Rounding"]
    store.delete_class(one.id)
    assert skills(store, other.id) == ["Halves", "Rounding"]


def test_bare_labels_are_only_offered(store, parallel):
    store.set_skills(parallel[0], {"Q1": "Halves"})
    assert (skills(store, parallel[1]), in_common(store, *parallel)) == (["", ""], [])
    file = grid("Fractions 8C", {"Cy": "11"})
    assert store.preview(None, [file], new_name="8C").twins[0].title == "fractions 8A"
    third, _ = store.add_as_class("8C", [file], [Corrections(shared=True)])
    assert skills(store, third.id) == ["Halves", ""]


def test_context_outlasts_later_imports_and_renaming(store, parallel):
    one, other = parallel
    store.set_context_classes(one, [other])
    identities = list(store.load(one).identities.values())
    store.add(one, [grid("ratio 8A", {"Al": "11"})])
    store.rename_quiz(one, "fractions 8A", "Week 1")
    assert list(store.load(one).identities.values())[:2] == identities
    assert in_common(store, one, other) == ["Week 1: Q1", "Week 1: Q2"]
    store.add(other, [grid("Ratio 8B", {"Bo": "00"}), grid("Angles", {"Bo": "10"})])
    assert in_common(store, one, other)[2:] == ["ratio 8A: Q1", "ratio 8A: Q2"]


def test_the_teacher_can_share_a_quiz_and_stop(store, parallel):
    one, other = parallel
    store.share_quiz(other, *store.twins(other, "fractions 8B"))
    store.set_skills(one, {"Q1": "Halves"})
    assert store.sharers(one) == {"fractions 8A": ["8B"]}
    store.unshare_quiz(one, "fractions 8A")
    store.set_skills(one, {"Q2": "Thirds"})
    assert (skills(store, other), in_common(store, one, other)) == (["Halves", ""], [])
