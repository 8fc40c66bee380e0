"""LiveKT: each student's chance on their next step, and the classmates behind it."""

from livekt_core.errors import LiveKTError, LogError, ModelError
from livekt_core.importing import read_log
from livekt_core.insights.expected import expected
from livekt_core.insights.forecast import predict
from livekt_core.insights.neighbours import neighbours
from livekt_core.insights.topics import with_topics
from livekt_core.log import Log

__all__ = [
    "LiveKTError",
    "Log",
    "LogError",
    "ModelError",
    "expected",
    "neighbours",
    "predict",
    "read_log",
    "with_topics",
]
