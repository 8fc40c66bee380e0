"""Model weights that LiveKT does not ship: where they are kept, and how they get there."""

import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from livekt_core.errors import ModelError
from livekt_core.progress import Progress
from livekt_core.store.folder import data_folder

MAX_BYTES = 4 * 10**9

Check = Callable[[Path], object]  # raises ModelError unless the file holds the right weights


def weights_folder() -> Path:
    return data_folder() / "models"


@dataclass(frozen=True)
class Weights:
    """One file on the Hugging Face hub."""

    repository: str
    file_name: str
    needs_login: bool = False

    @property
    def path(self) -> Path:
        return weights_folder() / self.file_name

    @property
    def page(self) -> str:
        return f"https://huggingface.co/{self.repository}"

    def version(self) -> tuple[Path, int, int]:
        """Changes whenever the file is replaced."""
        status = self.path.stat()
        return self.path, status.st_mtime_ns, status.st_size

    def download(self, model: str, check: Check, progress: Progress | None = None) -> None:
        from livekt_core.models import hub

        with self._arriving(check) as file:
            try:
                hub.download(self.repository, file, self.needs_login, progress)
            except hub.DownloadError as error:
                raise ModelError(
                    f"The weights for {model} could not be downloaded: {error}. "
                    f"You can save {self.file_name} from {self.page} on any computer, "
                    f"then run: livekt models {model} --file FILE"
                ) from error

    def copy_from(self, source: Path, check: Check) -> None:
        if not source.is_file():
            raise ModelError(f"There is no file at {source}. Check the path.")
        if source.stat().st_size > MAX_BYTES:
            raise ModelError(f"{source.name} is over 4 GB, which is too large to be these weights.")
        with self._arriving(check) as file:
            shutil.copyfile(source, file)

    @contextmanager
    def _arriving(self, check: Check) -> Iterator[Path]:
        """A place to write the file. It replaces the kept one only when whole and checked."""
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with TemporaryDirectory(dir=self.path.parent, ignore_cleanup_errors=True) as folder:
                file = Path(folder, self.file_name)
                yield file
                check(file)
                file.replace(self.path)
        except OSError as error:
            raise ModelError(
                f"The weights could not be saved in {self.path.parent}: {error.strerror}."
            ) from error
