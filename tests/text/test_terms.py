from datetime import datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reverie_base.times import parse_time
from reverie_server.text import chunks
from reverie_server.text.terms import Terms


@pytest.mark.parametrize(
    ("asked", "stored"),
    [
        ("deploying", "It was deployed."),
        ("buy", "I bought it"),
        ("cafe", "Café"),
        ("github", "on GitHub"),
        ("email", "by e-mail"),
        ("invoice date", "parseInvoiceDate()"),
        ("retry limit", "MAX_RETRY_LIMIT"),
        ("postgres", "ＰＯＳＴＧＲＥＳ"),
        ("redis", "我们用Redis做缓存"),
        ("缓存", "我们用Redis做缓存"),
        ("青禾物流", "青禾物流负责华东配送"),
        ("猫", "我的猫很胖"),
        ("データベース", "このﾃﾞｰﾀﾍﾞｰｽは遅い"),
        ("서버", "서버가 느립니다"),
        ("STRASSE", "Straße"),
    ],
)
def test_a_query_meets_the_text(asked, stored):
    assert set() != set(Terms(asked).words) <= set(Terms(stored).words)


@pytest.mark.parametrize(
    ("asked", "same", "other"),
    [
        ("dates.py", "see src/billing/dates.py:12", "dates in py files"),
        ("SHOP-4312", "(shop-4312)", "SHOP-4313"),
        ("c++", "in C++.", "in C#"),
        ("8080", "localhost:8080", "port 80"),
        ("get_user", "api.get_user(id)", "get user"),
        ("v1.2.3", "ship v1.2.3.", "ship v1.2.4"),
    ],
)
def test_identifiers_match_exactly(asked, same, other):
    wanted = set(Terms(asked).exact)
    assert wanted <= set(Terms(same).exact)
    assert not wanted <= set(Terms(other).exact)


@settings(max_examples=200, derandomize=True)
@given(
    st.lists(
        st.sampled_from(["word ", "x" * 300, "。", "汉字" * 90, "\n\n", "😀" * 50, ". "]), max_size=40
    ).map("".join)
)
def test_chunks_cover_the_text_within_their_size(text):
    pieces = [text[start:end] for start, end in chunks.spans(text)]
    assert "".join(pieces) == text
    assert all(len(piece.encode()) <= 640 for piece in pieces)
    assert all(pieces) or not text


def test_chunks_end_at_sentences():
    text = "This sentence is about forty characters. " * 100
    assert all(text[start:end].endswith(". ") for start, end in chunks.spans(text))


@pytest.mark.parametrize(
    "spelled",
    [
        "2026-03-05T14:30",
        " 2026/3/5 14:30:00 ",
        "2026-03-05t14:30",
        "2026年3月5日 14:30",
        "5 March 2026 14:30",
        "Mar 5, 2026 2:30 PM",
    ],
)
def test_times_are_read_as_people_spell_them(spelled):
    assert parse_time(spelled) == datetime.fromisoformat("2026-03-05T14:30")


@pytest.mark.parametrize(
    "spelled", ["2026-03-05 14:30 UTC", "2026-03-05T22:30:00 +0800", "1772721000", "1772721000000"]
)
def test_times_keep_their_zone(spelled):
    assert parse_time(spelled) == datetime.fromisoformat("2026-03-05T14:30Z")
