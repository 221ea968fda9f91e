"""Made-up credentials, built at run time so that none is ever written down."""

import base64
import json
import re
import string

_ALPHABETS = {
    "a": string.ascii_letters + string.digits,
    "b": string.ascii_letters + string.digits + "+/",
    "d": string.digits,
    "h": "0123456789abcdef",
    "l": string.ascii_lowercase + string.digits,
    "U": string.ascii_uppercase + string.digits,
    "u": string.ascii_letters + string.digits + "-_",
    "z": string.ascii_lowercase,
}


def fill(template, rng):
    """Replaces each `<h32>` with 32 random characters of the alphabet `h`."""
    return re.sub(
        r"<([abdhlUuz])(\d+)>",
        lambda slot: "".join(rng.choices(_ALPHABETS[slot[1]], k=int(slot[2]))),
        template,
    )


def jwt(rng):
    parts = {"alg": "HS256", "typ": "JWT"}, {"sub": fill("<a12>", rng)}
    encoded = [base64.urlsafe_b64encode(json.dumps(part).encode()).decode().rstrip("=") for part in parts]
    return ".".join([*encoded, fill("<u43>", rng)])


def key_lines(rng, label="RSA PRIVATE KEY", headers=()):
    body = [fill("<b64>", rng) for _ in range(6)] + [fill("<b10>==", rng)]
    return [f"-----BEGIN {label}-----", *headers, *body, f"-----END {label}-----"]


def putty_lines(rng, version=2):
    return [
        f"PuTTY-User-Key-File-{version}: ssh-rsa",
        *(
            "Encryption: none",
            "Comment: my laptop",
            "Public-Lines: 2",
            fill("<b64>", rng),
            fill("<b20>", rng),
        ),
        *("Private-Lines: 2", fill("<b64>", rng), fill("<b8>", rng), fill("Private-MAC: <h40>", rng)),
    ]


TOKENS = [
    ("Reverie token", "rvr_owner_<u43>"),
    ("AWS access key", "AKIA<U16>"),
    ("AWS access key", "ASIA<U16>"),
    *(("GitHub token", f"gh{kind}_<a36>") for kind in "pousr"),
    ("GitHub token", "github_pat_<a22>_<a59>"),
    *(("GitLab token", f"gl{kind}-<u20>") for kind in ("pat", "dt", "ft", "soat", "rt", "cbt")),
    *(("GitLab token", form) for form in ("glimt-<u25>", "glptt-<h40>", "glagent-<u50>", "gloas-<h64>")),
    ("GitLab token", "GR1348941<u20>"),
    ("Slack token", "xoxb-<d12>-<d13>-<a24>"),
    ("Slack token", "xapp-1-<U11>-<d13>-<h64>"),
    ("Stripe key", "sk_live_<a24>"),
    ("Stripe key", "rk_live_<a99>"),
    ("Stripe key", "whsec_<a32>"),
    ("OpenAI key", "sk-<a20>T3BlbkFJ<a20>"),
    ("OpenAI key", "sk-proj-<u74>T3BlbkFJ<u74>"),
    ("Anthropic key", "sk-ant-api03-<u93>AA"),
    ("API key", "sk-<h32>"),
    ("Google API key", "AIza<u35>"),
    ("Google OAuth secret", "GOCSPX-<u28>"),
    ("Google OAuth token", "ya29.<u120>"),
    ("Azure client secret", "<a3>8Q~<a34>"),
    ("npm token", "npm_<a36>"),
    ("PyPI token", "pypi-AgEIcHlwaS5vcmc<u120>"),
    ("Hugging Face token", "hf_<a34>"),
    ("SendGrid key", "SG.<u22>.<u43>"),
    ("Twilio key", "SK<h32>"),
    ("Twilio key", "AC<h32>"),
    ("Mailchimp key", "<h32>-us14"),
    ("Discord token", "M<a23>.<u6>.<u27>"),
    ("Telegram token", "<d10>:AA<u33>"),
    ("Square token", "sq0csp-<u43>"),
    ("Shopify token", "shpat_<h32>"),
    ("DigitalOcean token", "dop_v1_<h64>"),
    ("Databricks token", "dapi<h32>"),
    ("Vault token", "hvs.<u90>"),
    ("Docker token", "dckr_pat_<u27>"),
    ("Artifactory token", "AKCp<a69>"),
    ("Artifactory token", "AP6<a24>"),
    ("Aliyun access key", "LTAI<a20>"),
    ("Tencent Cloud key", "AKID<a32>"),
    ("Groq key", "gsk_<a52>"),
]
