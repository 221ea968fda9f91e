"""From a spec to a running model. NumPy and the back ends are imported only when one is loaded."""

from pathlib import Path

from reverie_models.cache import cache_dir, ensure_model, is_current, model_folder, writing_to_cache
from reverie_models.compiled import CENTRES, Manifest, read_manifest
from reverie_models.interface import Embedder, Encoder, ModelError, Progress, Reranker, Role
from reverie_models.source import REMOTE_PREFIX, TORCH_PREFIX, parse_source, short_hash


def load_embedder(
    spec: str,
    *,
    progress: Progress | None = None,
    threads: int = 1,
    api_base: str | None = None,
    api_key: str | None = None,
) -> Embedder:
    """Load a hub name, a folder, `sentence-transformers:NAME` or `litellm:MODEL`."""
    from reverie_models.backends.int8 import Int8Encoder
    from reverie_models.centring import CentredEmbedder, Centres, cached_centres

    encoder: Encoder
    if spec.startswith(REMOTE_PREFIX):
        from reverie_models.backends.remote import RemoteEncoder

        encoder = RemoteEncoder(spec.removeprefix(REMOTE_PREFIX), api_base, api_key)
    elif spec.startswith(TORCH_PREFIX):
        from reverie_models.backends.pytorch import TorchEncoder

        encoder = TorchEncoder(spec.removeprefix(TORCH_PREFIX), threads)
    else:
        folder, manifest = _compiled(spec, "embedder", progress)
        return CentredEmbedder(Int8Encoder(folder, manifest, threads), Centres.load(folder / CENTRES))
    with writing_to_cache():
        centres = cached_centres(encoder, cache_dir() / "centres" / f"{short_hash([encoder.space])}.npz")
    return CentredEmbedder(encoder, centres)


def load_reranker(spec: str, *, progress: Progress | None = None, threads: int = 1) -> Reranker:
    """Load a hub name, a folder or `sentence-transformers:NAME`."""
    from reverie_models.backends.int8 import Int8Reranker

    if spec.startswith(REMOTE_PREFIX):
        raise ModelError(f"{spec}: only embedders can be remote; name a local cross-encoder as the reranker.")
    if spec.startswith(TORCH_PREFIX):
        from reverie_models.backends.pytorch import TorchReranker

        return TorchReranker(spec.removeprefix(TORCH_PREFIX), threads)
    return Int8Reranker(*_compiled(spec, "reranker", progress), threads)


def is_installed(spec: str) -> bool:
    """Whether loading needs no download. It checks sizes, not hashes, so that it stays cheap."""
    if spec.startswith(REMOTE_PREFIX):
        return True
    if spec.startswith(TORCH_PREFIX):
        from reverie_models.backends.pytorch import is_downloaded

        return is_downloaded(spec.removeprefix(TORCH_PREFIX))
    try:
        source = parse_source(spec)
    except ModelError:
        return False
    return source.folder is not None or is_current(source, model_folder(source), sizes_only=True)


def _compiled(spec: str, role: Role, progress: Progress | None) -> tuple[Path, Manifest]:
    folder = ensure_model(spec, progress)
    manifest = read_manifest(folder)
    if manifest is None:
        raise ModelError(f"{spec} was removed while it was being loaded; try again.")
    if manifest.role != role:
        raise ModelError(f"{spec} cannot be the {role}; name it as models.{manifest.role} instead.")
    return folder, manifest
