import pytest

from livekt_core.connections.course import _score
from livekt_core.connections.review import plain_text, read_question


def question(stem, answer="", key="", kind=""):
    return read_question(
        f'<div class="que {kind}"><div class="formulation"><div class="qtext">{stem}</div>'
        f'<div class="answer">{answer}</div></div><div class="rightanswer">{key}</div></div>'
    )


def boxes(kind, **options):
    return "".join(
        f'<div><input type="{kind}" {"checked" * is_on}><label>{text}</label></div>'
        for text, is_on in options.items()
    )


def test_html_is_read_as_a_person_would_read_it():
    html = "<p>Is 3<sup>2</sup> &lt; <b>1</b>0?</p>"
    html += '<p><img src="/a/graph%201.png?x">Why</p><script>x</script>'
    assert plain_text(html) == "Is 3^2 < 10? [graph 1.png] Why"


@pytest.mark.parametrize(
    ("answer", "sentence", "response", "key"),
    [
        (
            boxes("radio", Wahr=True, Falsch=False),
            "Die richtige Antwort ist „Falsch“.",
            "Wahr",
            "Falsch",
        ),
        (boxes("checkbox", c=True, a=True, b=False), "Les réponses sont : c, b", "a; c", "b; c"),
        (boxes("radio", a=False, b=False), "", "", ""),
        ('<input type="text" value=" 3:4 ">', "The correct answer is: 4:3", "3:4", "4:3"),
        ('<div role="textbox"><p>Because</p><p>it is</p></div>', "", "Because it is", ""),
    ],
)
def test_the_response_and_key_are_found_in_any_order_or_language(answer, sentence, response, key):
    assert question("Which?", answer, sentence)[2:4] == (response, key)


def test_what_a_pupil_typed_into_a_gap_is_not_in_the_wording():
    gap = '<select><option value=""></option><option value="1" selected>cat</option></select>'
    shown = question(f'The {gap} has <input type="text" value="4"> legs')
    assert (shown.wording, shown.response) == ("The ___ has ___ legs", "cat; 4")


def test_matched_pairs_do_not_depend_on_the_order_of_their_rows():
    row = '<tr><td class="text">{}</td><td><select><option value="0">Choose</option><option value="1" selected>{}</option></select></td></tr>'  # noqa: E501
    table = f"<table>{row.format('Spain', 'Rome')}{row.format('Italy', 'Madrid')}</table>"
    assert question("Match", table, kind="match").response == "Italy → Madrid; Spain → Rome"


@pytest.mark.parametrize(
    ("state", "mark", "most", "score"),
    [
        ("gradedpartial", "1,00", 2, 0.5),
        ("gradedright", "0", 0.25, 1),  # rounded to no decimals
        ("gradedright", "0.33", 1 / 3, 1),
        ("gradedright", "0.50", 1, 0.5),  # at the second try
        ("gradedwrong", "-2.00", 1, 0),
        ("needsgrading", "", 1, None),
    ],
)
def test_a_mark_is_a_share_of_the_most(state, mark, most, score):
    assert _score({"state": state, "mark": mark, "maxmark": most}) == score
