"""Carrying compiled models to a machine that cannot reach the hub, as one ZIP archive."""

import os
import shutil
import stat
import tempfile
import zipfile
import zlib
from collections.abc import Sequence
from pathlib import Path

from reverie_models.cache import cache_dir, ensure_model, install, is_current, workspace, writing_to_cache
from reverie_models.compiled import (
    CENTRES,
    CHECKSUMS,
    COMPILED_FILES,
    GRAPH,
    MANIFEST,
    WORDS,
    files_of,
    is_intact,
    read_manifest,
)
from reverie_models.interface import ModelError, Progress, describe
from reverie_models.source import HUB_NAME, Source, parse_source

MAX_PACK_BYTES = 8 * 2**30
_MAX_MANIFEST_BYTES = 2**16
_ARCHIVE_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError, RuntimeError)


def pack_models(specs: Sequence[str], file: Path, progress: Progress | None = None) -> list[str]:
    """Write the models to `file`, downloading any that are missing, and return their names."""
    sources = list(dict.fromkeys(map(parse_source, specs)))
    if not sources:
        raise ModelError("There is no model to pack; name at least one.")
    for source in sources:
        if source.folder:
            raise ModelError(f"{source.spec} is a folder and needs no download; copy the folder itself.")
    folders = [ensure_model(source.spec, progress) for source in sources]
    partial = file.parent / f".{file.name}.{os.getpid()}.partial"
    try:
        try:
            # Quantized weights hardly compress, so they are stored as they are.
            with zipfile.ZipFile(partial, "w", strict_timestamps=False) as archive:
                for index, folder in enumerate(folders):
                    for member in files_of(folder):
                        archive.write(member, f"{index}/{member.name}")
            partial.replace(file)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise ModelError(f"Cannot write {file} ({error.strerror}); choose another place for it.") from error
    return [source.spec for source in sources]


def install_pack(file: Path) -> list[str]:
    """Install every model of a pack, or none if any is refused, and return their names."""
    with writing_to_cache():
        cache_dir().mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix="unpack-", dir=cache_dir()) as staging:
            _unpack(file, Path(staging))
            models = {_identify(file, folder): folder for folder in sorted(Path(staging).iterdir())}
            for source, folder in models.items():
                with workspace(source) as scratch:
                    install(source, folder, scratch)
    return [source.spec for source in models]


def _unpack(file: Path, staging: Path) -> None:
    try:
        archive = zipfile.ZipFile(file)
    except OSError as error:
        raise ModelError(f"Cannot read {file} ({describe(error)}); check the path.") from error
    except _ARCHIVE_ERRORS as error:
        raise _refusal(file, describe(error)) from error
    with archive:
        _check_listing(file, archive.infolist(), staging)
        try:
            archive.extractall(staging)  # zipfile stops each member at its listed size
        except (OSError, *_ARCHIVE_ERRORS) as error:
            raise _refusal(file, describe(error)) from error


def _check_listing(file: Path, members: list[zipfile.ZipInfo], staging: Path) -> None:
    if not members:
        raise _refusal(file, "it is empty")
    for member in members:
        folder, _, name = member.filename.partition("/")
        is_link = stat.S_ISLNK(member.external_attr >> 16)
        if is_link or not (folder.isascii() and folder.isdigit() and name in COMPILED_FILES):
            raise _refusal(file, f"it holds the unexpected entry {member.filename[:80]!r}")
        if name in (MANIFEST, CHECKSUMS) and member.file_size > _MAX_MANIFEST_BYTES:
            raise _refusal(file, f"its {name} is too large")
    size = sum(member.file_size for member in members)
    if size > MAX_PACK_BYTES:
        raise _refusal(file, f"it is too large, at {size // 2**20} MB unpacked")
    if size > shutil.disk_usage(staging).free:
        raise ModelError(f"{file} needs {size // 2**20} MB in {cache_dir()}; free some space there.")


def _identify(file: Path, folder: Path) -> Source:
    manifest = read_manifest(folder)
    if manifest is None or not is_intact(folder):
        raise _refusal(file, "a model does not match its checksums")
    needed = [GRAPH, WORDS, manifest.tokenizer, *([CENTRES] if manifest.role == "embedder" else [])]
    present = [member.name for member in files_of(folder)]
    if not HUB_NAME.fullmatch(str(manifest.spec)) or any(name not in present for name in needed):
        raise _refusal(file, "a model is incomplete or wrongly named")
    source = Source(str(manifest.spec))
    if not is_current(source, folder, sizes_only=True):
        raise _refusal(file, "it was made by a version of Reverie that compiles models differently")
    return source


def _refusal(file: Path, reason: str) -> ModelError:
    return ModelError(f"Cannot install {file} ({reason}); make it again with `reverie models pack FILE`.")
