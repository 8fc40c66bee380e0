"""The errors that LiveKT expects. Each message names the cause and what to do about it."""


class LiveKTError(Exception):
    """A problem that the user can put right, shown to them without a traceback."""


class LogError(LiveKTError, ValueError):
    """A file, table or query cannot be understood."""


class ModelError(LiveKTError):
    """A model is unknown, has no weights, or failed to run."""
