"""Write the latest quiz's sheet as one HTML page that needs no network."""

import argparse
from pathlib import Path

from livekt_core.cli import import_options
from livekt_core.insights.classroom import Classroom
from livekt_core.insights.names import display_names
from livekt_core.insights.presenting import by_wording, nameless
from livekt_core.insights.quiz_sheet import QuizSheet
from livekt_core.insights.surprises import surprises
from livekt_core.models import load_model


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="OUT.html")
    parser.add_argument("--hide-names", action="store_true", help="give pupils numbers")
    import_options.add_arguments(parser)


def run(arguments: argparse.Namespace) -> None:
    from livekt_core.ui.quiz.sheets import quiz_sheet  # it loads Streamlit, which is slow

    log = import_options.read(arguments)
    import_options.check_is_no_input(arguments.output, arguments)
    log = by_wording(nameless(log, [log]) if arguments.hide_names else log)
    classroom = Classroom(log, load_model())
    sheet = QuizSheet(classroom, classroom.latest_quiz, log.roster.index)
    names = display_names(log, arguments.hide_names)
    arguments.output.write_bytes(quiz_sheet(sheet, names, surprises(classroom, sheet.whole)))
