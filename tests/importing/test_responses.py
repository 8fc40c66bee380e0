"""What each pupil chose or typed, in tables with a row per answer."""

import pytest

from tests.importing.helpers import read


def responses(text, **choices):
    return read(text, **choices).answers["response"].tolist()


@pytest.mark.parametrize("header", ["response", "Answer", "Chosen option", "Réponse"])
def test_they_are_kept_as_typed(header):
    text = f"student,question,correct,{header}\nAna,q,1,CO\nBo,q,0,Co\nCy,q,0, 007 \n"
    assert responses(text) == ["CO", "Co", "007"]


def test_they_are_kept_where_a_key_marks_them():
    assert responses("student,question,answer,key\nAna,q,B,B\nBo,q,C,B\n") == ["B", "C"]


def test_an_answer_column_that_holds_the_key_is_nobodys_response():
    assert responses("student,question,correct,answer\nAna,q,1,B\nBo,q,0,B\n") == ["", ""]
    text = "student,question,correct,answer,choice\nAna,q,1,B,B\nBo,q,0,B,C\n"
    assert responses(text) == ["B", "C"]


def test_marks_are_not_responses():
    assert responses("student,question,response\nAna,q,correct\nBo,q,incorrect\n") == ["", ""]
    assert responses("student,question,correct,response\nAna,q,1,1\nBo,q,0,0\n") == ["", ""]


def test_the_column_can_be_chosen_or_declined():
    text = "student,question,correct,response,put\nAna,q,1,fast,B\nBo,q,0,slow,C\n"
    assert responses(text, columns={"response": "put"}) == ["B", "C"]
    assert responses(text, columns={"response": ""}) == ["", ""]
