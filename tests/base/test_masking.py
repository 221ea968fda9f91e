"""Secrets go, and everything around them stays."""

import random
import re
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bench.masking import ADVERSARIAL, is_masked
from reverie_base.masking import mask, mask_field
from tests.base import samples, texts

MARKER = r"\[masked [A-Za-z ]+\]"
SECRET = r"⟦[^⟧]*⟧"


@pytest.fixture
def rng():
    return random.Random(0)


@pytest.mark.parametrize(("sort", "template"), samples.TOKENS)
def test_a_vendors_token_is_masked_wherever_it_stands(sort, template, rng):
    for frame in ("{}", "Try {}.", "用这个{}就行", 'x = "{}"', "one\\n{}\\ntwo", "TOKEN={}\r\n", "({})"):
        assert mask(frame.format(samples.fill(template, rng))) == (frame.format(f"[masked {sort}]"), (sort,))


@pytest.mark.parametrize("template", texts.cases(texts.WITH_SECRETS))
def test_the_secret_alone_is_masked(template, rng):
    labelled = samples.fill(template, rng)
    masked, sorts = mask(re.sub("[⟦⟧]", "", labelled))
    assert re.sub(MARKER, "█", masked) == re.sub(SECRET, "█", labelled)
    assert [f"[masked {sort}]" for sort in sorts] == list(dict.fromkeys(re.findall(MARKER, masked)))
    assert mask(masked) == (masked, ())


@pytest.mark.parametrize("template", texts.cases(texts.HARMLESS))
def test_harmless_text_is_left_alone(template, rng):
    text = samples.fill(template, rng)
    assert mask(text) == (text, ())


def test_sorts_are_distinct_and_in_the_order_of_the_text(rng):
    text = samples.fill(f"password=hunter2 ghp_<a36> {samples.jwt(rng)} ghp_<a36>", rng)
    assert mask(text)[1] == ("password", "GitHub token", "JWT")


def test_a_letter_that_grows_in_lower_case_does_not_shift_the_mask():
    assert mask("İİİ password=hunter2 ok")[0] == "İİİ password=[masked password] ok"


@pytest.mark.parametrize(
    "line_break", ["\n", "\r\n", "\\n", "\\r\\n", "\n    ", "\n-", "\n12\t", " ", '\\n" +\n  "']
)
def test_private_keys_are_masked_whole(line_break, rng):
    encrypted = ("Proc-Type: 4,ENCRYPTED", samples.fill("DEK-Info: AES-128-CBC,<h32>", rng), "")
    keys = [samples.key_lines(rng, f"{kind}PRIVATE KEY") for kind in ("", "EC ", "OPENSSH ", "ENCRYPTED ")]
    keys += [samples.key_lines(rng, "PGP PRIVATE KEY BLOCK", [""]), samples.key_lines(rng, headers=encrypted)]
    for lines in keys:
        assert mask(f"Here: {line_break.join(lines)} Thanks")[0] == "Here: [masked private key] Thanks"


@pytest.mark.parametrize("kept", [slice(3), slice(-1), slice(3, None)])
def test_a_truncated_key_is_masked_and_the_words_after_it_stay(kept, rng):
    key = "\n".join(samples.key_lines(rng)[kept])
    assert mask(f"Here:\n{key}\nIs it valid?")[0] == "Here:\n[masked private key]\nIs it valid?"


@pytest.mark.parametrize("line_break", ["\n", "\r\n", "\\n"])
def test_a_putty_key_is_masked(line_break, rng):
    assert mask(line_break.join([*samples.putty_lines(rng, 3), "Thanks"]))[0] == (
        f"[masked private key]{line_break}Thanks"
    )


@pytest.mark.parametrize("label", ["PUBLIC KEY", "CERTIFICATE", "PGP PUBLIC KEY BLOCK"])
def test_public_blocks_stay(label, rng):
    text = "\n".join(samples.key_lines(rng, label))
    assert mask(text) == (text, ())


@pytest.mark.parametrize(
    ("name", "value", "expected"),
    [
        ("password", "swordfish", "[masked password]"),
        ("db.password", 'two "odd"\nlines', "[masked password]"),
        ("apiKey", "<h32>", "[masked API key]"),
        ("数据库密码", "123456", "[masked password]"),
        ("token", "ghp_<a36>", "[masked GitHub token]"),
        ("note", "the password is hunter2", "the password is [masked password]"),
        ("Authorization", "Token <h40>", "Token [masked token]"),
        ("cookie", "sid=<a24>; lang=en", "sid=[masked cookie]; lang=en"),
    ],
)
def test_a_fields_name_is_context(name, value, expected, rng):
    masked, sorts = mask_field(name, samples.fill(value, rng))
    assert masked == expected
    assert [f"[masked {sort}]" for sort in sorts] == re.findall(MARKER, expected)
    assert mask_field(name, masked) == (masked, ())


@pytest.mark.parametrize(
    ("name", "template"),
    [
        ("password", ""),
        ("password", "${DB_PASSWORD}"),
        ("password_policy", "strict-2"),
        ("commit", "<h40>"),
        ("key", "PROJ-1234"),
        ("session_id", "<h8>-<h4>-<h4>-<h4>-<h12>"),
        ("tokens", "1200"),
        ("author", "ann1990"),
        ("", "hello"),
    ],
)
def test_harmless_fields_stay(name, template, rng):
    value = samples.fill(template, rng)
    assert mask_field(name, value) == (value, ())


_PIECES = sorted(
    {piece for line in texts.cases(texts.WITH_SECRETS + texts.HARMLESS) for piece in re.split("[⟦⟧ ]", line)}
)


@settings(max_examples=300, deadline=None, derandomize=True)
@given(st.lists(st.sampled_from(_PIECES) | st.sampled_from(" \n\"'=:") | st.text(max_size=3), max_size=20))
def test_masking_twice_changes_nothing(pieces):
    masked, _ = mask(samples.fill("".join(pieces), random.Random(0)))
    assert mask(masked) == (masked, ())


@pytest.mark.parametrize("shape", ADVERSARIAL)
def test_a_secret_is_found_after_hostile_text(shape):
    masked, _ = mask(
        ADVERSARIAL[shape] * (8192 // len(ADVERSARIAL[shape])) + "\n\nOK. DB_PASSWORD=hunter2 end"
    )
    assert masked.endswith("OK. DB_PASSWORD=[masked password] end")
    assert mask(masked) == (masked, ())


def test_secrets_far_apart_in_a_long_text_are_masked_in_one_call():
    filler = "Nothing to see here. " * 300
    masked, _ = mask(filler.join(["password=hunter2 ", "pw: hunter3 ", "密码是hunter4"]))
    assert masked == filler.join(
        ["password=[masked password] ", "pw: [masked password] ", "密码是[masked password]"]
    )


def test_the_benchmark_counts_a_leftover_piece_as_a_leak():
    text, secret = "production: production-4f9a2c71", "production-4f9a2c71"
    assert is_masked(secret, text, "production: [masked password]")
    assert not is_masked(secret, text, "production: [masked password]-4f9a2c71")


def test_importing_needs_only_the_standard_library():
    script = "import sys; old = set(sys.modules); import reverie_base.masking; print(*set(sys.modules) - old)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert {name.partition(".")[0] for name in loaded.split()} - sys.stdlib_module_names == {"reverie_base"}
