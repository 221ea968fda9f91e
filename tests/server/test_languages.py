import threading

import pytest

from reverie_models import ENGLISH, MULTILINGUAL
from reverie_server.app import Service
from reverie_server.text.language import is_foreign
from tests.server.running import eventually, notes, real_embedder, texts

CHINESE = ["青禾物流负责华东配送。", "缓存用的是 Redis，三十分钟过期。", "我对花生过敏。"]
DOG = "My dog ate a sock."


def test_every_script_is_found_without_models(plain):
    memories = [
        *CHINESE,
        "このデータベースはとても遅い。",
        "서버가 어제 멈췄습니다.",
        "Ｗｉｋｉ的端口是８４４３",
    ]
    plain.ingest({"text": text} for text in memories)
    for query, answer in {
        "青禾物流": 0,
        "缓存": 1,
        "REDIS": 1,
        "花生": 2,
        "ﾃﾞｰﾀﾍﾞｰｽ": 3,
        "서버": 4,
        "wiki 8443": 5,
    }.items():
        assert texts(plain.recall(query))[:1] == [memories[answer]], query
    assert texts(plain.recall("怎么给大提琴调音？")) == texts(plain.recall("过年")) == []


def test_one_pasted_line_moves_nothing_and_matches_no_other_chinese(full):
    full.ingest([{"text": DOG}, {"text": CHINESE[0]}])
    full.wait_indexed()
    assert full.status().embedder.name == ENGLISH.embedder
    assert texts(full.recall("青禾物流")) == CHINESE[:1]
    assert texts(full.recall("红烧肉怎么做")) == []


def test_a_tenant_moves_in_the_background_and_never_back(service, monkeypatch):
    downloaded = threading.Event()

    def slow_download(name):
        if name == MULTILINGUAL.embedder:
            downloaded.wait()
        return real_embedder(name)

    monkeypatch.setattr("tests.server.running.real_embedder", slow_download)
    client = service.start(embedder="auto", reranker="auto")
    client.ingest([{"text": DOG}, *notes(12)])
    ids = [client.remember(text).memory.id for text in CHINESE]
    assert client.status().embedder.name == MULTILINGUAL.embedder
    eventually(lambda: not client.recall("sock").degraded)
    assert texts(client.recall("花生过敏"))[0] == CHINESE[2]

    downloaded.set()
    assert client.wait_indexed().complete
    found = client.recall("我的狗吃了什么？")
    assert (texts(found)[0], found.degraded) == (DOG, [])
    assert texts(client.recall("what am I allergic to?"))[0] == CHINESE[2]
    assert texts(client.recall("怎么给大提琴调音？")) == []
    for memory_id in ids:
        client.delete(memory_id)
    assert service.start(embedder="auto").status().embedder.name == MULTILINGUAL.embedder


def test_a_new_store_follows_the_locale(service, monkeypatch):
    monkeypatch.setattr(f"{Service.__module__}.locale.setlocale", lambda _: "zh_CN.UTF-8")
    assert service.start(embedder="auto").status().embedder.name == MULTILINGUAL.embedder


@pytest.mark.parametrize(
    ("text", "foreign"),
    [
        ("把 getUserById 改成异步的", True),
        ("Nous avons choisi Postgres pour la facturation.", True),
        ("Wir nutzen das nicht mehr und gehen auf Redis.", True),
        ("Сервер упал вчера", True),
        ("José and Zoë met at the café in Los Angeles, van and all.", False),
        ("The label for this button is translated as 保存 in the settings page of the app.", False),
        ("Run this:\n```\nprint('你好，世界')\n```", False),
    ],
)
def test_prose_is_told_from_code_and_names(text, foreign):
    assert is_foreign(text) == foreign


def test_a_name_in_a_chinese_question_finds_an_english_memory_without_the_multilingual_models(full):
    full.ingest([*notes(30), {"text": "The login failed in Safari because of a SameSite cookie."}])
    full.wait_indexed()
    assert ["Safari" in text for text in texts(full.recall("Safari 登录问题怎么修的?"))] == [True]
    assert texts(full.recall("Kafka 用来做什么?")) == []


def test_a_two_character_word_brings_no_unrelated_company(full):
    said = [
        "发票每月三号开。",
        "猫今天吐了两次。",
        "商品图片存到 S3。",
        "订单列表要分页。",
        "周五不要上线。",
    ]
    full.ingest({"text": text, "session": "s"} for text in said)
    full.wait_indexed()
    assert texts(full.recall("发票")) == said[:1]
