"""Embedders and rerankers: download, compile, cache and run them. See docs/models.md."""

from reverie_models.cache import InstalledModel, cache_dir, ensure_model, installed_models, remove_model
from reverie_models.catalogue import ENGLISH, MULTILINGUAL, ModelPair
from reverie_models.interface import Embedder, ModelError, Progress, Reranker
from reverie_models.loading import is_installed, load_embedder, load_reranker
from reverie_models.pack import install_pack, pack_models

__all__ = [
    "ENGLISH",
    "MULTILINGUAL",
    "Embedder",
    "InstalledModel",
    "ModelError",
    "ModelPair",
    "Progress",
    "Reranker",
    "cache_dir",
    "ensure_model",
    "install_pack",
    "installed_models",
    "is_installed",
    "load_embedder",
    "load_reranker",
    "pack_models",
    "remove_model",
]
