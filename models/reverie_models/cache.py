"""The cache of compiled models, which all of a user's processes share."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import platformdirs
from filelock import FileLock

from reverie_models.compiled import RECIPE, files_of, is_intact, read_manifest
from reverie_models.compiler.launch import compile_in_child
from reverie_models.interface import ModelError, Progress, Role, describe
from reverie_models.source import Source, parse_source, short_hash


@dataclass(frozen=True)
class InstalledModel:
    name: str
    role: Role
    path: Path
    size_bytes: int


def cache_dir() -> Path:
    chosen = os.environ.get("REVERIE_CACHE")
    return Path(chosen).expanduser().absolute() if chosen else platformdirs.user_cache_path("reverie", False)


def model_folder(source: Source) -> Path:
    return cache_dir() / "models" / source.slug


def is_current(source: Source, folder: Path, *, sizes_only: bool = False) -> bool:
    """Whether the folder holds what compiling the source would give now."""
    manifest = read_manifest(folder)
    return (
        manifest is not None
        and (manifest.spec, manifest.recipe, manifest.source_version)
        == (source.spec, RECIPE, source.version())
        and is_intact(folder, sizes_only=sizes_only)
    )


def ensure_model(spec: str, progress: Progress | None = None) -> Path:
    """The folder of a verified compiled model, downloaded and compiled first if need be."""
    source = parse_source(spec)
    folder = model_folder(source)
    if is_current(source, folder):
        return folder
    failure = _work_folder(source) / "failure"
    earlier_failure = _modified_at(failure)
    with workspace(source) as scratch:
        if is_current(source, folder):
            return folder
        # A caller that waited for a failed attempt shares its result instead of timing out in turn.
        if _modified_at(failure) not in (None, earlier_failure):
            raise ModelError(failure.read_text(encoding="utf-8"))
        damaged = folder.exists() and not is_intact(folder)
        if damaged:
            _discard(folder, scratch)
        try:
            compile_in_child(source.spec, scratch / "download", scratch / "compiled", progress)
        except ModelError as error:
            message = f"The cached copy was corrupt and has been removed. {error}" if damaged else str(error)
            failure.write_text(message, encoding="utf-8")
            raise ModelError(message) from None
        install(source, scratch / "compiled", scratch)
    return folder


def installed_models() -> list[InstalledModel]:
    found = []
    for folder in cache_dir().glob("models/*"):
        if manifest := read_manifest(folder):
            size = sum(file.stat().st_size for file in files_of(folder))
            found.append(InstalledModel(manifest.spec, manifest.role, folder, size))
    return sorted(found, key=lambda model: model.name)


def remove_model(spec: str) -> None:
    """Delete a compiled model. The folder it was compiled from, if any, is left alone."""
    listed = any(model.name == spec for model in installed_models())
    # The source folder of a listed model may be gone by now.
    source = Source(spec, Path(spec)) if listed and Path(spec).is_absolute() else parse_source(spec)
    if not model_folder(source).exists():
        raise ModelError(f"{spec} is not installed; `reverie models` lists the models that are.")
    with workspace(source) as scratch:
        _discard(model_folder(source), scratch)


@contextmanager
def workspace(source: Source) -> Iterator[Path]:
    """Lock a model against other writers and lend a scratch folder on the cache's file system."""
    work = _work_folder(source)
    with writing_to_cache():
        work.mkdir(parents=True, exist_ok=True)
        with FileLock(work / "lock"):
            for abandoned in work.glob("scratch-*"):
                shutil.rmtree(abandoned, ignore_errors=True)
            with tempfile.TemporaryDirectory(prefix="scratch-", dir=work, ignore_cleanup_errors=True) as name:
                yield Path(name)


@contextmanager
def writing_to_cache() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise ModelError(
            f"Cannot write to the model cache {cache_dir()} ({describe(error)}); "
            "check its space and permissions, or set REVERIE_CACHE to another folder."
        ) from error


def install(source: Source, compiled: Path, scratch: Path) -> None:
    """Move a finished model into place, inside its workspace. Readers see all of it or none."""
    folder = model_folder(source)
    folder.parent.mkdir(parents=True, exist_ok=True)
    _discard(folder, scratch)
    compiled.rename(folder)


def _discard(folder: Path, scratch: Path) -> None:
    if folder.exists():
        folder.rename(scratch / "discarded")


def _work_folder(source: Source) -> Path:
    return cache_dir() / "work" / short_hash([source.spec])  # short, for Windows' limit on paths


def _modified_at(file: Path) -> int | None:
    try:
        return file.stat().st_mtime_ns
    except OSError:
        return None
