"""Words of which a project or a setting has one at a time."""

# Swapping one for another contradicts, in any sentence that is otherwise the same.
_ALWAYS = """
    enable disable | on off | true false | required optional mandatory | public private | allow deny block
    | include exclude | npm pnpm yarn bun | tab space | camelcase snake_case kebab-case pascalcase
    | pytest unittest | jest vitest mocha | maven gradle | debug info warn warning trace
    | 开启 关闭 | 启用 禁用 停用
"""
# These do only as a statement's value: an app can support two languages, but answers in one.
_AS_VALUES = """
    postgres mysql mariadb sqlite mongodb oracle dynamodb | redis memcached | kafka rabbitmq sqs nats
    | jenkins circleci travis buildkite | aws gcp azure heroku vercel netlify | react vue angular svelte
    | poetry pipenv uv conda | webpack vite rollup | vim neovim emacs vscode | master main trunk
    | json yaml toml xml | english chinese french german spanish japanese | 英文 中文 日文 | dark light
"""


def _families(table: str) -> dict[str, str]:
    return {word: f"<{group.split()[0]}>" for group in table.split("|") for word in group.split()}


ALWAYS, AS_VALUES = _families(_ALWAYS), _families(_AS_VALUES)
