import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from reverie_models.windows import embed_and_pool, pair_lengths, split_text, split_tokens


@given(st.integers(0, 2000), st.integers(8, 256))
def test_windows_cover_a_passage_and_bound_a_query(length, window):
    tokens = list(range(length))
    passage, query = (split_tokens(tokens, side, window, reserved=4) for side in ("passage", "query"))
    assert [token for run in passage for token in run] == tokens
    assert all(len(run) + 4 <= window for run in passage + query)
    assert len(query) <= 2
    assert sum(len(run) + 4 for run in query) <= 256


@given(st.text("ab ", max_size=200), st.integers(1, 50))
def test_pieces_of_text_lose_nothing(text, limit):
    pieces = list(split_text(text, limit))
    assert "".join(pieces) == text
    assert max(map(len, pieces)) <= limit


@pytest.mark.parametrize(
    ("query", "passage", "kept"),
    [(10, 20, (10, 20)), (10, 900, (10, 190)), (900, 20, (180, 20)), (900, 900, (50, 150))],
)
def test_a_pair_shares_its_room(query, passage, kept):
    assert pair_lengths(query, passage, room=200) == kept


def test_windows_are_weighted_by_length():
    pooled = embed_and_pool([["aaa", "bbbb"], ["c"]], lambda _: np.array([[9.0, 0], [0, 1], [2, 0]]))
    np.testing.assert_allclose(pooled, [[0.6, 0.8], [1, 0]], atol=1e-6)
