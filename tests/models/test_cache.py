import shutil
import sys

import numpy as np
import pytest

from reverie_models import (
    ModelError,
    cache_dir,
    ensure_model,
    installed_models,
    is_installed,
    load_embedder,
    remove_model,
)
from reverie_models.compiled import is_intact
from tests.models.tiny import write_tiny_model


def flip_a_bit(file):
    content = bytearray(file.read_bytes())
    content[len(content) // 2] ^= 1
    file.write_bytes(content)


def truncate(file):
    file.write_bytes(file.read_bytes()[:20])


@pytest.fixture
def spec(cache, tmp_path):
    return write_tiny_model(tmp_path / "my model")


def test_damage_to_any_file_is_noticed(spec):
    folder = ensure_model(spec)
    for file in list(folder.iterdir()):
        original = file.read_bytes()
        for damage in (flip_a_bit, truncate, type(file).unlink):
            damage(file)
            assert not is_intact(folder), (file.name, damage)
            file.write_bytes(original)
    assert is_intact(folder)


def test_a_corrupt_model_is_compiled_again(spec):
    expected = load_embedder(spec).embed_query("hello")
    flip_a_bit(ensure_model(spec) / "graph.onnx")
    assert np.array_equal(load_embedder(spec).embed_query("hello"), expected)
    assert is_intact(installed_models()[0].path)


def test_a_corrupt_model_that_cannot_be_fetched_is_an_error(hub, closed_url, monkeypatch):
    flip_a_bit(ensure_model("acme/embedder") / "words.bin")
    monkeypatch.setenv("HF_ENDPOINT", closed_url)
    with pytest.raises(ModelError, match=r"corrupt.*HF_ENDPOINT"):
        load_embedder("acme/embedder")
    assert not is_installed("acme/embedder")


@pytest.mark.skipif(sys.platform == "win32", reason="Windows does not let a mapped file be truncated")
def test_truncation_while_in_use_is_an_error_not_a_crash(spec):
    embedder = load_embedder(spec)
    truncate(ensure_model(spec) / "words.bin")
    with pytest.raises(ModelError, match="truncated"):
        embedder.embed_query("hello")


def test_the_space_follows_a_folders_weights_not_its_place(spec, tmp_path):
    space = load_embedder(spec).space
    copy = shutil.copytree(spec, tmp_path / "elsewhere/my model")
    assert space.startswith("my model")
    assert load_embedder(str(copy)).space == space
    write_tiny_model(copy, seed=1)
    assert load_embedder(str(copy)).space != space


def test_a_model_is_listed_until_it_is_removed(spec, cache):
    folder = ensure_model(spec)
    (model,) = installed_models()
    assert (model.name, model.role, model.path) == (spec, "embedder", folder)
    assert model.size_bytes == sum(file.stat().st_size for file in folder.iterdir())
    assert cache_dir() == cache

    shutil.rmtree(spec)
    remove_model(spec)
    assert not installed_models()
    with pytest.raises(ModelError, match="not installed"):
        remove_model("acme/embedder")


@pytest.mark.parametrize(
    "bad", ["", "a/b/c", "../missing", "two words", "nul\0", "x" * 5000, "~nobody-here/x"], ids=range(7)
)
def test_a_bad_spec_is_explained(cache, bad):
    assert not is_installed(bad)
    with pytest.raises(ModelError, match="neither an existing folder nor a model name"):
        load_embedder(bad)


@pytest.mark.parametrize(
    ("name", "content", "complaint"),
    [
        ("config.json", "{", "malformed"),
        ("model.safetensors", "not tensors", "corrupt"),
        ("modules.json", '[{"type": "models.Dense", "path": "2_Dense"}]', "Dense.*sentence-transformers:"),
        ("1_Pooling/config.json", '{"pooling_mode": "lasttoken"}', "pooling.*sentence-transformers:"),
    ],
)
def test_a_folder_that_cannot_be_compiled_is_explained(spec, tmp_path, name, content, complaint):
    (tmp_path / "my model" / name).write_text(content)
    with pytest.raises(ModelError, match=complaint):
        load_embedder(spec)
    assert not installed_models()


def test_an_unwritable_cache_is_explained(spec, cache):
    cache.write_text("a file, not a folder")
    with pytest.raises(ModelError, match="REVERIE_CACHE"):
        ensure_model(spec)
