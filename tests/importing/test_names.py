"""Both halves of a name make the pupil, however their columns are headed."""

import pytest

from tests.importing.helpers import read, scores

TWO_ANAS = {"Ana Ruiz": [1, 0], "Ana Vos": [0, 1], "Bo Ilk": [1, 1]}


@pytest.mark.parametrize(
    "headers",
    [
        "Nombre,Primer apellido",
        "Vorname,Dein Nachname",
        "Preferred name,Surname",
        "First,Last initial",
        "Prénom,Nom2",
        "Student,Surname",
        "Student first name,Student last name",
        "Name,",
    ],
)
def test_two_pupils_with_one_first_name_stay_apart(headers):
    assert scores(f"{headers},Q1,Q2\nAna,Ruiz,1,0\nAna,Vos,0,1\nBo,Ilk,1,1") == TWO_ANAS


def test_moodle_with_only_one_of_its_name_headers_known():
    export = """
        Cognoms,Nom,Qualificació/2.00,P. 1 /1.00,P. 2 /1.00
        Ruiz,Ana,1.00,1.00,0.00
        Vos,Ana,1.00,0.00,1.00
        Ilk,Bo,2.00,1.00,1.00
    """
    assert scores(export) == TWO_ANAS


def test_remarks_beside_a_name_are_no_part_of_it():
    grid = "Name,,Q1,Q2\nAna,late,1,0\nBo,,0,0\nCy,new pupil,1,1\nAna,retake,1,1"
    assert scores(grid, namesakes="retakes") == {"Ana": [1, 0, 1, 1], "Bo": [0, 0], "Cy": [1, 1]}


@pytest.mark.parametrize("question", ["Name a gas", "Element name"])
def test_a_question_that_asks_for_a_name_is_a_question(question):
    grid = f"Name,{question},Q2\nAna,Neon,B\nBo,Argon,B\nCy,Air,A"
    assert scores(grid, key=["Neon", "B"]) == {"Ana": [1, 1], "Bo": [0, 1], "Cy": [0, 0]}


@pytest.mark.parametrize("header", ["id", "identyfikator"])
def test_canvas_namesakes_go_by_its_id(header):
    imported = read(f"""
        nom,{header},7041: Area?,1.0
        Ana Ruiz,51,a,1.0
        Ana Ruiz,52,b,0.0
    """)
    assert imported.students.index.tolist() == ["51", "52"]


def test_moodle_finds_both_halves_of_a_name_wherever_they_stand():
    text = """
        Όνομα,Βαθμός/2.00,Ε. 1 /1.00,Κατάσταση,Ε. 2 /1.00,Επώνυμο
        Ana,2.00,1.00,Ολοκληρωμένο,1.00,Ruiz
        Bo,1.00,0.00,Ολοκληρωμένο,1.00,Vos
        Ana,0.00,0.00,Ολοκληρωμένο,0.00,Lenz
    """
    assert set(scores(text)) == {"Ana Ruiz", "Bo Vos", "Ana Lenz"}
