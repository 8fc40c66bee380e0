import pytest

from livekt_core.insights.likeness import Agreement, Cell, line_up, what_they_did
from tests.models.small_classes import log_of, queries_of

ASKED = queries_of(("ana", "q", "Fractions"))


def on_the_question(**given):
    """A right answer is "ok". Anything else is the wrong response, and None is no answer."""
    tries = [(who, "q", "", text == "ok", text) for who, text in given.items() if text is not None]
    return log_of(*((who, "earlier", "Fractions", 1) for who in given), *tries)


@pytest.mark.parametrize(
    ("given", "sentence"),
    [
        (
            {"ana": "2/5", "b": "2/5", "c": "2/5", "d": "2/5", "e": "1/6", "f": "ok"},
            "4 of the 5 classmates most like Ana missed this; 3 of them also chose “2/5”.",
        ),
        (
            {"ana": None, "b": "B", "c": "b", "d": ""},
            "All 3 classmates most like Ana missed this; 2 of them chose “B”.",
        ),
        (
            {"ana": "A", "b": "ok", "c": "ok", "d": "a"},
            "2 of the 3 classmates most like Ana got this right; the other also chose “A”.",
        ),
        (
            {"ana": "x = −3", "b": "X=-3", "c": "x = -3"},
            "Both classmates most like Ana missed this, and also chose “x = −3”.",
        ),
        ({"ana": "1 1/2", "b": "11/2"}, "The classmate most like Ana missed this."),
        ({"ana": "A", "b": "B", "c": "C"}, "Both classmates most like Ana missed this."),
        ({"ana": "A", "b": "A"}, "The classmate most like Ana missed this, and also chose “A”."),
        (
            {"ana": None, "b": "ok", "c": None},
            "Of those who tried it, the classmate most like Ana got this right.",
        ),
        (
            {"ana": None, "b": None, "c": None},
            "The 2 classmates most like Ana got 2 of 2 right on Fractions (100%).",
        ),
    ],
)
def test_the_sentence_counts_what_the_neighbours_did(given, sentence):
    assert (
        what_they_did(on_the_question(**given), ASKED, list(given)[1:], "most like Ana") == sentence
    )


def test_the_sentence_says_when_only_others_have_tried_the_question():
    said = what_they_did(on_the_question(ana=None, b=None, c="ok"), ASKED, ["b"], "like Ana")
    assert said.endswith("They have not tried this; of the 1 who did, 1 got it right.")


def test_the_sentence_counts_first_tries_and_says_so():
    log = log_of(("b", "q", "", 0), ("b", "q", "", 1))
    assert (
        what_they_did(log, ASKED, ["b"], "like Ana")
        == "The classmate like Ana missed this first time."
    )


def test_agreement_covers_every_other_question_though_few_are_shown():
    log = log_of(
        *(("ana", f"q{n}", "", right, "X") for n, right in enumerate([1, 0, 0, 1])),
        *(
            ("bo", f"q{n}", "", right, text)
            for n, (right, text) in enumerate(["1k", "0x", "0y", "0z"])
        ),
        ("bo", "q3", "", 1),
        ("ana", "alone", "", 1),
        *((who, "q", "", 0, "X") for who in ("ana", "bo")),
    )
    lined_up = line_up(log, ASKED, ["bo"], width=2)
    assert lined_up.shown == ["q2", "q3"]
    assert lined_up.agreement == {"bo": Agreement(questions=4, same_result=3, same_mistake=1)}
    assert lined_up.cells["bo"]["q3"] == Cell(False, 0.0, "z", tries=2, right_at_last=True)
