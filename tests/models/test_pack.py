import zipfile

import numpy as np
import pytest

from reverie_models import (
    ENGLISH,
    ModelError,
    install_pack,
    installed_models,
    load_embedder,
    load_reranker,
    pack_models,
)
from tests.models.tiny import write_tiny_model

SPECS = [ENGLISH.embedder, ENGLISH.reranker]


@pytest.fixture(scope="module")
def pack(tmp_path_factory):
    file = tmp_path_factory.mktemp("pack") / "models.zip"
    assert pack_models(SPECS, file) == SPECS
    return file


@pytest.fixture(scope="module")
def original(pack):
    return load_embedder(ENGLISH.embedder)


@pytest.fixture(autouse=True)
def offline_machine(cache, closed_url, monkeypatch):
    monkeypatch.setenv("HF_ENDPOINT", closed_url)


def assert_refused(file, complaint, cache):
    with pytest.raises(ModelError, match=complaint):
        install_pack(file)
    assert not list(cache.iterdir())


def test_a_pack_installs_without_the_hub(pack, original):
    assert install_pack(pack) == install_pack(pack) == SPECS
    embedder = load_embedder(ENGLISH.embedder)
    assert embedder.space == original.space
    assert np.array_equal(embedder.embed_query("hello"), original.embed_query("hello"))
    assert load_reranker(ENGLISH.reranker).score("What is my cat's name?", "My cat's name is Tom.") > 0
    assert len(installed_models()) == 2


@pytest.mark.parametrize(
    "damage",
    [lambda data: data[:-99999], lambda data: data[:-99999] + b"?" * 9 + data[-99990:]],
    ids=["cut", "overwritten"],
)
def test_a_damaged_archive_installs_nothing(pack, cache, tmp_path, damage):
    (tmp_path / "damaged").write_bytes(damage(pack.read_bytes()))
    assert_refused(tmp_path / "damaged", "make it again", cache)


def test_one_altered_model_keeps_the_others_out_too(pack, cache, tmp_path):
    with zipfile.ZipFile(pack) as good, zipfile.ZipFile(tmp_path / "altered", "w") as altered:
        for name in good.namelist():
            altered.writestr(name, good.read(name)[:: -1 if name == "1/words.bin" else 1])
    assert_refused(tmp_path / "altered", "checksums", cache)


@pytest.mark.parametrize("name", ["../graph.onnx", "0/../../graph.onnx", "/0/graph.onnx", "0/run.py"])
def test_foreign_entries_are_refused(cache, tmp_path, name):
    with zipfile.ZipFile(tmp_path / "tricky", "w") as archive:
        archive.writestr(name, "x")
    assert_refused(tmp_path / "tricky", "unexpected entry", cache)


def test_a_pack_that_claims_a_huge_size_is_not_unpacked(cache, tmp_path):
    with zipfile.ZipFile(tmp_path / "huge", "w") as archive:
        archive.writestr("0/graph.onnx", "x")
        archive.getinfo("0/graph.onnx").file_size = 2**40
    assert_refused(tmp_path / "huge", "too large", cache)


def test_a_pack_of_another_recipe_is_refused(pack, cache, monkeypatch):
    monkeypatch.setattr("reverie_models.cache.RECIPE", -1)
    assert_refused(pack, "version of Reverie", cache)


def test_a_missing_pack_is_explained(cache, tmp_path):
    assert_refused(tmp_path / "missing", "check the path", cache)


def test_only_hub_models_are_packed(tmp_path):
    with pytest.raises(ModelError, match="copy the folder"):
        pack_models([write_tiny_model(tmp_path / "mine")], tmp_path / "pack")
    with pytest.raises(ModelError, match="no compiled copy"):
        pack_models(["litellm:openai/mock"], tmp_path / "pack")
