"""Whatever detect-secrets finds must be gone after masking."""

import random

import pytest
from detect_secrets.core.plugins.util import get_mapping_from_secret_type_to_class

from reverie_base.masking import mask
from tests.base import samples

# Not credentials, or not told apart from checksums.
_UNUSED = ("IPPublicDetector", "Base64HighEntropyString", "HexHighEntropyString")
PLUGINS = [each for each in get_mapping_from_secret_type_to_class().values() if each.__name__ not in _UNUSED]

_NAMES = ("api_key", "authKey", "service_key", "ACCOUNT_KEY", "db_key", "priv_key", "client_key", "db_pass")
_NAMES += ("database_pass", "keypass", "password", "passwd", "pwd", "secret", "contraseña", "password_for_ci")
_ASSIGNMENTS = ('{} = "{}"', "{}: '{}'", '{} := "{}"', '"{}" => "{}"', 'if ({} != "{}")', "x['{}'] = `{}`")
_ASSIGNMENTS += ('"{1}" == {0}', 'set {} "{}";')
_TEMPLATES = [
    *(frame.format(token) for _, token in samples.TOKENS for frame in ("{}", 'x = "{}"', "see {} here")),
    *(form.format(name, "<a6>7<a9>") for name in _NAMES for form in _ASSIGNMENTS),
    'aws_secret_access_key = "<b40>"',
    "AccountKey=<b86>==",
    "https://ann:<a12>@example.com/path",
    "https://acme:<h64>@acme.cloudant.com",
    'cloudant_password = "<h64>"',
    "cloudant_apikey: <z24>",
    'ibm_cloud_iam_api_key = "<u44>"',
    "iam-token <u44>",
    "cos_hmac_secret_access_key = <h48>",
    "//registry.npmjs.org/:_authToken=npm_<a36>",
    "//registry.npmjs.org/:_authToken=<h8>-<h4>-<h4>-<h4>-<h12>",
    "https://hooks.slack.com/services/T<U8>/B<U8>/<a24>",
    "softlayer_api_key = '<l64>'",
    "https://api.softlayer.com/soap/v3/<l64>",
]


@pytest.fixture(scope="module")
def masked_samples():
    rng = random.Random(0)
    texts = [samples.fill(template, rng) for template in _TEMPLATES for _ in range(5)]
    texts += [samples.jwt(rng) for _ in range(5)] + ["\n".join(samples.putty_lines(rng))]
    for kind in ("", "DSA ", "EC ", "OPENSSH ", "RSA ", "SSH2 ENCRYPTED "):
        texts.append("\n".join(samples.key_lines(rng, f"{kind}PRIVATE KEY")))
    texts.append("\n".join(samples.key_lines(rng, "PGP PRIVATE KEY BLOCK")))
    return [(text, mask(text)[0]) for text in texts]


@pytest.mark.parametrize("plugin", PLUGINS, ids=lambda plugin: plugin.__name__)
def test_nothing_that_the_plugin_finds_survives(plugin, masked_samples):
    # analyze_string only matches patterns; verifying over the network is a separate step.
    find = plugin().analyze_string
    found = [(secret, masked) for text, masked in masked_samples for secret in find(text) if secret]
    assert found
    # Some plugins report only a token's prefix, so also search again.
    assert [each for _, masked in found for each in find(masked) if "masked " not in each] == []
    assert [(secret, masked) for secret, masked in found if secret in masked] == []
