"""Downloads one file from the Hugging Face hub: LiveKT's only use of the internet."""

import io
from pathlib import Path
from typing import Any

from huggingface_hub import constants, get_hf_file_metadata, hf_hub_download, hf_hub_url
from huggingface_hub.errors import HfHubHTTPError, OfflineModeIsEnabled
from tqdm import tqdm

from livekt_core.models.base import Progress

PATIENCE_SECONDS = 5


class DownloadError(Exception):
    """Its message is the reason, as the middle of a sentence."""


def download(repository: str, file: Path, needs_login: bool, progress: Progress | None) -> None:
    """Save the repository's file of that name as `file`. It never asks for a login."""
    constants.HF_HUB_DISABLE_TELEMETRY = True
    constants.HF_HUB_DISABLE_XET = True  # it reports progress from a thread that no page can use
    token = None if needs_login else False  # None: one that the user has saved, if any
    try:
        # The download retries for minutes where a network drops requests, so knock once first.
        get_hf_file_metadata(hf_hub_url(repository, file.name), token, timeout=PATIENCE_SECONDS)
        hf_hub_download(
            repository,
            file.name,
            local_dir=file.parent,
            token=token,
            tqdm_class=_reporting_to(progress) if progress else None,
        )
    except Exception as error:  # the client passes on whatever its transports raise
        raise DownloadError(_reason(error, needs_login)) from error


def _reason(error: Exception, needs_login: bool) -> str:
    if isinstance(error, OfflineModeIsEnabled):
        return "HF_HUB_OFFLINE is set, which turns downloads off"
    if isinstance(error, HfHubHTTPError):
        status = error.response.status_code
        if needs_login and status in (401, 403):
            return "they need you to accept their licence on the hub, then run 'hf auth login'"
        return f"the model hub, or a filter on this network, refused the request (HTTP {status})"
    if isinstance(error, OSError) and error.filename:
        return f"they could not be saved ({error.strerror})"
    return "the model hub did not answer. This computer may be offline or behind a filter"


def _reporting_to(progress: Progress) -> Any:
    class Bar(tqdm):
        def __init__(self, **options: Any) -> None:
            super().__init__(**options | {"file": io.StringIO(), "disable": False})

        def update(self, n: float | None = 1) -> None:
            super().update(n)
            if self.total:
                progress(min(self.n / self.total, 1.0))

    return Bar
