"""Keys and tokens that their issuer's format gives away."""

from collections.abc import Iterator

from reverie_base.masking.patterns import Span, compiled, long_runs
from reverie_base.masking.values import is_placeholder, looks_random

_ALNUM = "[A-Za-z0-9]"
_BASE64 = "[A-Za-z0-9+/]"
# A token may also follow an escaped line break or a percent-encoded sign.
_START = rf"(?:(?<!{_ALNUM})|(?<=\\[nrt])|(?<=%[0-9A-F]{{2}}))"
_UNLIKE_A_NAME = r"\d|[A-Z](?:[a-z]{1,2}[A-Z]|[A-Z][a-z]|[A-Z]{14})|[a-z]{16}"

# The sort, the marks of which a match has one, and the pattern, whose group, if any, is the secret part.
# Lengths are looser than the vendors' own, because formats grow and pasted tokens get cut short.
_Format = tuple[str, str, str]
_UNMISTAKABLE: tuple[_Format, ...] = (
    ("Reverie token", "rvr_", r"rvr_[a-z]{1,20}_[\w-]{43,}"),
    ("AWS access key", "AKIA ASIA ABIA ACCA A3T", r"(?:AKIA|ASIA|ABIA|ACCA|A3T[A-Z0-9])[A-Z0-9]{16}\w*"),
    ("GitHub token", "ghp_ gho_ ghu_ ghs_ ghr_", r"gh[pousr]_\w{20,}"),
    ("GitHub token", "github_pat_", r"github_pat_\w{30,}"),
    (
        "GitLab token",
        "glpat- gldt- glft- glsoat- glrt- glcbt- glimt- glptt- glagent- gloas- glffct- GR1348941",
        r"(?:gl(?:pat|dt|ft|soat|rt|cbt|imt|ptt|agent|oas|ffct)-|GR1348941)[\w-]{16,}(?:\.\w\w\.\w+)?",
    ),
    ("Slack token", "xox xapp-", r"(?:xoxe\.)?(?:xox[a-eoprs]|xapp)-\d[\w-]{8,}"),
    ("Slack webhook", "hooks.slack", r"hooks\.slack\.com/(?:services|workflows|triggers)/([\w/]{16,})"),
    ("Stripe key", "k_live_ k_test_ whsec_", rf"(?:[sr]k_(?:live|test)|whsec)_{_ALNUM}{{16,}}"),
    ("Anthropic key", "sk-ant-", r"sk-ant-[a-z]{2,8}\d\d-[\w-]{16,}"),
    ("OpenAI key", "T3BlbkFJ", r"sk-[\w-]{20,200}?T3BlbkFJ[\w-]+"),
    ("Google API key", "AIza", r"AIza[\w-]{28,}"),
    ("Google OAuth secret", "GOCSPX-", r"GOCSPX-[\w-]{20,}"),
    ("Google OAuth token", "ya29. 1//0", r"(?:ya29\.(?:\w\.)?|1//0)[\w-]{24,}"),
    ("Azure key", "AccountKey= AccessKey=", rf"(?:Account|SharedAccess)Key=({_BASE64}{{20,}}=*)"),
    ("Azure client secret", "Q~", r"[\w~.]{3}\dQ~[\w~.-]{30,}[\w~-]"),
    ("npm token", "npm_", rf"npm_{_ALNUM}{{28,}}"),
    ("PyPI token", "pypi-Ag", r"pypi-Ag[\w-]{24,}"),
    ("SendGrid key", "SG.", r"SG\.[\w-]{16,32}\.[\w-]{16,}"),
    ("Mailchimp key", "-us", r"(?<!\\)[a-z0-9]{30,34}-us\d{1,2}\b"),
    ("Discord webhook", "/api/webhooks/", r"discord(?:app)?\.com/api/webhooks/\d{1,24}/([\w-]{16,})"),
    ("Square token", "sq0", r"sq0(?:atp|csp|csb)-[\w-]{20,}"),
    ("Shopify token", "shp", rf"shp(?:at|ca|pa|ss)_{_ALNUM}{{24,}}"),
    ("DigitalOcean token", "_v1_", rf"do[opr]_v1_{_ALNUM}{{32,}}"),
    ("Databricks token", "dapi", r"dapi[a-f0-9]{28,}(?:-\d)?"),
    ("Vault token", "hvs. hvb. hvr.", r"hv[sbr]\.[\w-]{20,}"),
    ("Docker token", "dckr_", r"dckr_[po]at_[\w-]{20,}"),
    ("Artifactory token", "AKC cmVmdGtu", rf"(?:AKC|cmVmdGtu){_ALNUM}{{12,}}"),
    ("Artifactory token", "AP", rf"(?<![+/_-])AP[\dA-F](?=[A-Z\d]{{0,20}}[a-z]){_ALNUM}{{12,}}+(?![+/=_-])"),
    ("AWS Bedrock key", "ABSK", rf"ABSK{_BASE64}{{100,}}=*"),
    ("Airtable token", "pat", rf"pat{_ALNUM}{{14}}\.[a-f0-9]{{64}}"),
    ("1Password token", "ops_eyJ", r"ops_eyJ[\w+/-]{40,}=*"),
    ("Aliyun access key", "LTAI", rf"LTAI{_ALNUM}{{12,}}"),
    ("Tencent Cloud key", "AKID", rf"AKID{_ALNUM}{{13,}}"),
    ("Feishu webhook", "/open-apis/bot/", r"open-apis/bot/(?:v2/)?hook/([\w-]{16,})"),
    ("DingTalk webhook", "dingtalk.com", r"dingtalk\.com/robot/send\?access_token=(\w{16,})"),
    ("WeCom webhook", "qyapi.weixin", r"cgi-bin/webhook/\w{1,16}\?key=([\w-]{16,})"),
    ("Teams webhook", "/IncomingWebhook/", r"IncomingWebhook/([\w/-]{24,})"),
    ("SoftLayer key", "api.softlayer", r"api\.softlayer\.com/soap/v3(?:\.1)?/(\w{64})"),
    ("Terraform token", ".atlasv1.", rf"{_ALNUM}{{14}}\.atlasv1\.[\w=-]{{30,}}"),
    ("age key", "AGE-SECRET-KEY-1", r"AGE-SECRET-KEY-1[A-Z0-9]{30,}"),
    ("JWT", "eyJ", r"(?<!-)eyJ[\w=-]{8,2000}+(?:\.[\w=-]{2,}+|\.(?=\.\w))(?:\.\.?[\w=-]+){0,3}"),
)
# Ordinary names can have these shapes too, so a match must also look random.
_IF_RANDOM: tuple[_Format, ...] = (
    ("Anthropic key", "sk-ant-", r"sk-ant-[\w-]{16,}"),
    ("OpenAI key", "sk-", r"sk-(?:proj|svcacct|admin)-[\w-]{16,}"),
    ("OpenRouter key", "sk-or-", r"sk-or-v1-\w{24,}"),
    ("API key", "sk-", r"sk-(?!ssh-|ecdsa-)[\w-]{16,}"),  # DeepSeek, DashScope, Moonshot and others
    ("API key", "sk_", r"sk_\w{24,}"),
    ("Hugging Face token", "hf_ api_org_", rf"(?:hf|api_org)_{_ALNUM}{{24,}}"),
    ("Twilio key", "AC SK", r"(?:AC|SK)[a-z0-9]{32}\b"),
    ("Discord token", ".", r"[MNO][\w-]{22,27}\.[\w-]{6}\.[\w-]{25,}"),
    ("Telegram token", ":", r"(?:bot)?(\d{8,10}:(?:AA[\w-]{28,}|[\w-]{35}(?![\w-])))"),
    ("Vault token", "s.", rf"(?<!\.)s\.{_ALNUM}{{24}}(?![\w(])"),
    ("Meta or Square token", "EAA", r"(?<![+/])EAA[\w-]{50,}+(?![+/=])"),
    ("Mailgun key", "key-", r"(?<!-)key-[a-z0-9]{32}\b"),
    ("Groq key", "gsk_", r"gsk_\w{32,}"),
    ("xAI key", "xai-", r"xai-\w{32,}"),
    ("Perplexity key", "pplx-", r"pplx-\w{32,}"),
    ("Replicate token", "r8_", r"r8_\w{30,}"),
    ("NVIDIA key", "nvapi-", r"nvapi-[\w-]{32,}"),
    ("LangSmith key", "lsv2_", r"lsv2_(?:pt|sk)_\w{24,}"),
    ("Pinecone key", "pcsk_", r"pcsk_\w{32,}"),
    ("Tavily key", "tvly-", r"tvly-[\w-]{24,}"),
    ("Notion token", "ntn_ secret_", rf"(?:ntn|secret)_{_ALNUM}{{36,}}"),
    ("Linear key", "lin_api_", r"lin_api_\w{30,}"),
    ("Atlassian token", "ATATT ATCTT ATBB", r"AT(?:ATT|CTT|BB)[\w=-]{24,}"),
    ("Postman key", "PMAK-", r"PMAK-[\w-]{32,}"),
    ("Grafana token", "glsa_ glc_", r"gl(?:sa|c)_[\w+/=]{30,}"),
    ("Sentry token", "sntry", r"sntry[su]_[\w+/=]{30,}"),
    ("New Relic key", "NRAK- NRII-", r"NR(?:AK|II)-[\w-]{24,}"),
    ("Supabase key", "sbp_ sb_secret_", r"sb(?:p|_secret)_[\w-]{24,}"),
    ("Doppler token", "dp.", r"dp\.(?:pt|st|sa|ct)\.(?:[\w-]{1,35}\.)?\w{32,}"),
    ("Pulumi token", "pul-", r"pul-[a-f0-9]{36,}"),
    ("PlanetScale token", "pscale_", r"pscale_(?:tkn|pw|oauth)_[\w=-]{24,}"),
    ("RubyGems key", "rubygems_", r"rubygems_[a-f0-9]{40,}"),
    ("Tailscale key", "tskey-", r"tskey-[\w-]{20,}"),
    ("Netlify token", "nfp_", r"nfp_\w{30,}"),
    ("Figma token", "figd_", r"figd_[\w-]{30,}"),
    ("Heroku key", "HRKU-", r"HRKU-[\w-]{30,}"),
    ("SonarQube token", "squ_ sqp_ sqa_", r"sq[upa]_[a-f0-9]{36,}"),
    ("Resend key", "re_", rf"re_{_ALNUM}{{8}}_{_ALNUM}{{20,}}"),
    ("NuGet key", "oy2", r"oy2[a-z0-9]{43}\b"),
    ("Baidu Cloud key", "bce-v3/", r"bce-v3/ALTAK-\w{16,40}/\w{32,}"),
    ("DingTalk secret", "SEC", r"SEC[a-f0-9]{64}\b"),
    ("Volcengine key", "AKLT", r"AKLT[\w-]{32,}"),
    ("Zhipu key", ".", rf"[a-f0-9]{{32}}\.{_ALNUM}{{16}}\b"),
    ("Mapbox token", "sk.eyJ", r"sk\.eyJ[\w.-]{30,}"),
    ("Fly token", "fm2_ fo1_", r"f(?:m2|o1)_[\w+/=-]{40,}"),
    # Many more issuers say in the prefix what the random part is.
    (
        "API key",
        "_ -",
        r"(?<![_-])(?!pk_|pub)(?:[a-z]{2,12}[_-])?(?:sk|pat|api|apikey|key|token|secret)[_-](?:(?:live|test|prod)[_-])?"
        rf"(?=[a-z\d]{{0,40}}[A-Z]){_ALNUM}{{24,}}+(?![\w(-])",
    ),
    ("Brevo key", "xkeysib-", r"xkeysib-[\w-]{40,}"),
)
_FORMATS = _UNMISTAKABLE + _IF_RANDOM
_MARKS = [(mark, number) for number, (_, marks, _) in enumerate(_FORMATS) for mark in marks.split()]
# The other half of a key pair has no prefix, and is known by the id beside it.
_PARTNERS = {
    "AWS access key": ("AWS secret key", rf"{_BASE64}{{40}}"),
    "Aliyun access key": ("Aliyun secret key", rf"{_ALNUM}{{30}}"),
    "Tencent Cloud key": ("Tencent Cloud key", rf"{_ALNUM}{{32}}"),
}


def find(text: str) -> Iterator[Span]:
    # Every format has a long unbroken run, and most texts have few, so marks are sought only in those.
    candidates = (text[start:end] for start, end in long_runs(text, 15))
    runs = " ".join(filter(compiled(_UNLIKE_A_NAME).search, candidates))
    if not runs:
        return
    sorts = set()
    for number in {number: None for mark, number in _MARKS if mark in runs}:
        sort, _, pattern = _FORMATS[number]
        for match in compiled(_START + pattern).finditer(text):
            part = match.lastindex or 0
            if not is_placeholder(match[part]) and (number < len(_UNMISTAKABLE) or looks_random(match[part])):
                sorts.add(sort)
                yield *match.span(part), sort
    for sort, pattern in (partner for sort, partner in _PARTNERS.items() if sort in sorts):
        for match in compiled(rf"(?<![\w+/]){pattern}(?![\w+/=])").finditer(text):
            if looks_random(match[0]) and not match[0].islower() and not is_placeholder(match[0]):
                yield *match.span(), sort
