"""Where LiveKT keeps what it saves."""

import os
from pathlib import Path

from platformdirs import user_data_path


def data_folder() -> Path:
    if home := os.environ.get("LIVEKT_HOME"):
        return Path(home).expanduser().absolute()
    return user_data_path("LiveKT", appauthor=False)
