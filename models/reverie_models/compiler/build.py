"""From a folder of Hugging Face files to a sealed, compiled model."""

import shutil
from dataclasses import replace
from pathlib import Path

from safetensors import SafetensorError

from reverie_models.backends.int8 import Int8Encoder, Int8Reranker
from reverie_models.backends.words import write_word_table
from reverie_models.centring import measure_centres, measure_chance_logit
from reverie_models.compiled import CENTRES, GRAPH, RECIPE, WORDS, Manifest, seal
from reverie_models.compiler.architecture import read_architecture, unsupported
from reverie_models.compiler.graph import build_graph
from reverie_models.compiler.weights import Weights
from reverie_models.interface import ModelError, describe
from reverie_models.source import WEIGHTS, Source, present_files, sha256_of, short_hash


def build(source: Source, files: Path, target: Path) -> None:
    architecture = read_architecture(source, files)
    weights = _open_weights(source, files / WEIGHTS)
    manifest = Manifest(
        spec=source.spec,
        name=source.name,
        role=architecture.role,
        recipe=RECIPE,
        source_version=source.version(),
        source_hash=short_hash(sha256_of(files / name) for name in present_files(files)),
        dimensions=architecture.dimensions,
        window=architecture.window,
        tokenizer=architecture.tokenizer,
        tokenizer_sha256=sha256_of(files / architecture.tokenizer),
        lower_case=architecture.lower_case,
        prompts=architecture.prompts,
    )
    target.mkdir()
    shutil.copyfile(files / architecture.tokenizer, target / architecture.tokenizer)
    write_word_table(target / WORDS, weights["embeddings.word_embeddings.weight"])
    (target / GRAPH).write_bytes(build_graph(architecture, weights).SerializeToString())
    if manifest.role == "embedder":
        measure_centres(Int8Encoder(target, manifest, threads=1)).save(target / CENTRES)
    else:
        reranker = Int8Reranker(target, manifest, threads=1)
        manifest = replace(manifest, chance_logit=measure_chance_logit(reranker.score))
    manifest.write(target)
    seal(target)


def _open_weights(source: Source, file: Path) -> Weights:
    if not file.is_file():
        raise unsupported(source, f"it has no {WEIGHTS}")
    try:
        return Weights(file)
    except SafetensorError as error:
        raise ModelError(
            f"{WEIGHTS} of {source.spec} is corrupt ({describe(error)}); get a fresh copy of it."
        ) from error
