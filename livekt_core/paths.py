"""Where the dashboard's own files are."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent

# The folder with app.py, pages/ and sample_data/: inside the package in a wheel, else the checkout.
APP_ROOT = _PACKAGE / "_app" if (_PACKAGE / "_app").is_dir() else _PACKAGE.parent
