import sys

from livekt_core.cli import program

sys.exit(program())
