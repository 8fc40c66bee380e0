"""Downloads one file from the Hugging Face hub: weights that LiveKT does not ship."""

import io
import os
from pathlib import Path
from typing import Any

from huggingface_hub import (
    constants,
    get_hf_file_metadata,
    get_session,
    hf_hub_download,
    hf_hub_url,
)
from huggingface_hub.errors import HfHubHTTPError, OfflineModeIsEnabled
from tqdm import tqdm

from livekt_core.progress import Progress

PATIENCE_SECONDS = 5


class DownloadError(Exception):
    """Its message is the reason, as the middle of a sentence."""


def download(repository: str, file: Path, needs_login: bool, progress: Progress | None) -> None:
    """Save the repository's file of that name as `file`. It never asks for a login."""
    constants.HF_HUB_DISABLE_TELEMETRY = True
    constants.HF_HUB_DISABLE_XET = True  # it reports progress from a thread that no page can use
    token = None if needs_login else False  # None: one that the user has saved, if any
    if needs_login:
        _check_licence(repository)
    try:
        # The download retries for minutes where a network drops requests, so knock first: at the
        # hub, and at the host that it keeps the file on.
        address = hf_hub_url(repository, file.name)
        kept_at = get_hf_file_metadata(address, token, timeout=PATIENCE_SECONDS).location
        if kept_at != address:
            get_session().head(kept_at, timeout=PATIENCE_SECONDS)
        hf_hub_download(
            repository,
            file.name,
            local_dir=file.parent,
            token=token,
            tqdm_class=_reporting_to(progress) if progress else None,
        )
    except Exception as error:  # the client passes on whatever its transports raise
        raise DownloadError(_reason(error, needs_login)) from error


def _check_licence(repository: str) -> None:
    """As TabPFN's own download does, but without waiting at the terminal for a login."""
    from tabpfn import browser_auth
    from tabpfn.errors import TabPFNError

    os.environ["TABPFN_NO_BROWSER"] = "1"
    try:
        browser_auth.ensure_license_accepted(repository.partition("/")[2])
    except TabPFNError as error:
        raise DownloadError(
            "Prior Labs did not confirm your licence. Sign in at https://ux.priorlabs.ai, accept "
            "it under Licenses, and start LiveKT with your API key from there in TABPFN_TOKEN"
        ) from error


def _reason(error: Exception, needs_login: bool) -> str:
    if isinstance(error, OfflineModeIsEnabled):
        return "HF_HUB_OFFLINE is set, which turns downloads off"
    if isinstance(error, HfHubHTTPError):
        status = error.response.status_code
        if needs_login and status in (401, 403):
            return (
                "the hub wants a login too. Put an access token from your account there in HF_TOKEN"
            )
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
