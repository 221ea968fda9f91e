"""Fetching a model's files from the hub or a mirror of it."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import astuple
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from huggingface_hub import HfFileMetadata, constants, get_hf_file_metadata, hf_hub_download, hf_hub_url
from huggingface_hub.errors import HfHubHTTPError, HFValidationError, OfflineModeIsEnabled
from huggingface_hub.utils.tqdm import tqdm

from reverie_models.catalogue import ENGLISH, MULTILINGUAL, PINS
from reverie_models.compiler.architecture import read_architecture, unsupported
from reverie_models.compiler.reporter import Reporter
from reverie_models.interface import ModelError, describe
from reverie_models.source import (
    CONFIG,
    SENTENCEPIECE,
    SOURCE_FILES,
    TOKENIZER_JSON,
    WEIGHTS,
    Source,
    sha256_of,
)

# Reachability is judged on one small file; a caching mirror may take long to start a large one.
_FIRST_ANSWER_SECONDS = 6
_STALL_SECONDS = 90
_CHUNK_BYTES = 64 * 1024


def download(source: Source, folder: Path, reporter: Reporter) -> None:
    constants.DOWNLOAD_CHUNK_SIZE = _CHUNK_BYTES  # with the default of 10 MB a slow link looks stalled
    job = _Download(source, folder, reporter)
    try:
        with reporter.patience(_FIRST_ANSWER_SECONDS, job.failure(f"no answer in {_FIRST_ANSWER_SECONDS} s")):
            job.fetch_config()
        with reporter.patience(_STALL_SECONDS, job.failure(f"no data for {_STALL_SECONDS} s")):
            job.fetch_the_rest()
    except ModelError:
        raise
    except OfflineModeIsEnabled:
        raise ModelError(job.failure("HF_HUB_OFFLINE is set")) from None
    except HfHubHTTPError as error:
        raise ModelError(job.failure(f"HTTP status {error.response.status_code}")) from None
    except Exception as error:  # the hub's client lets the errors of its HTTP library through
        raise ModelError(job.failure(describe(error))) from None


class _Download:
    def __init__(self, source: Source, folder: Path, reporter: Reporter) -> None:
        self._source = source
        self._name = source.spec
        self._folder = folder
        self._reporter = reporter
        self._pin = PINS.get(source.spec)
        self._revision = source.version()
        pairs = {"": astuple(ENGLISH), " --multilingual": astuple(MULTILINGUAL)}
        self._which = next((flag for flag in pairs if source.name in pairs[flag]), f" {source.name}")
        self._host = urlsplit(constants.ENDPOINT).hostname or "HF_ENDPOINT"  # the URL may hold a password

    def failure(self, cause: str) -> str:
        return (
            f"Cannot download {self._name} from {self._host} ({cause}). Set HF_ENDPOINT to a mirror, or run "
            f"`reverie models pack FILE{self._which}` on a connected machine "
            "and `reverie models install FILE` here."
        )

    def fetch_config(self) -> None:
        try:
            metadata = self._metadata(CONFIG)
        except (HfHubHTTPError, HFValidationError) as error:
            # Without a token the hub answers 401 for a name it does not know; mirrors, 403 or 404.
            refused = isinstance(error, HFValidationError) or error.response.status_code in (401, 403, 404)
            if refused and not self._pin:
                raise ModelError(
                    f"{self._host} has no public model named {self._name}; check the spelling, "
                    "or download it yourself and name its folder."
                ) from None
            raise
        if not self._pin and metadata.commit_hash:
            self._revision = metadata.commit_hash  # all files from one commit
        self._fetch(CONFIG)

    def fetch_the_rest(self) -> None:
        names = [name for name in (self._pin.sha256 if self._pin else SOURCE_FILES) if name != CONFIG]
        with ThreadPoolExecutor() as pool:
            answers = zip(names, pool.map(self._size_if_present, names), strict=True)
            sizes = {name: size for name, size in answers if size is not None}
        if SENTENCEPIECE in sizes:
            sizes.pop(TOKENIZER_JSON, None)
        if WEIGHTS not in sizes:
            raise unsupported(self._source, f"it has no {WEIGHTS}")
        self._reporter.total = self._reporter.done + sum(sizes.values())
        for name in sizes.keys() - {WEIGHTS}:
            self._fetch(name)
        read_architecture(self._source, self._folder)  # refuse a model before its large file, not after
        self._fetch(WEIGHTS)
        self._reporter.done = self._reporter.total

    def _metadata(self, name: str) -> HfFileMetadata:
        url = hf_hub_url(self._name, name, revision=self._revision)
        metadata = get_hf_file_metadata(url, token=False, timeout=_STALL_SECONDS)
        self._reporter.advance()
        return metadata

    def _size_if_present(self, name: str) -> int | None:
        try:
            return self._metadata(name).size or 0
        except HfHubHTTPError as error:
            if error.response.status_code == 404 and not self._pin:
                return None
            raise

    def _fetch(self, name: str) -> None:
        reporter = self._reporter

        class Bar(tqdm):
            def update(self, n: Any = 1) -> None:
                reporter.advance(n)

        hf_hub_download(
            self._name, name, revision=self._revision, local_dir=self._folder, token=False, tqdm_class=Bar
        )
        if self._pin and sha256_of(self._folder / name) != self._pin.sha256[name]:
            raise ModelError(self.failure(f"{name} does not have the expected SHA-256"))
