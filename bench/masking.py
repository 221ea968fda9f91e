"""Secret masking: what it catches, what it alters needlessly, and how long it takes."""

import argparse
import json
import time
from pathlib import Path

from bench import data
from reverie_base.masking import mask

# The rules were fitted to the first set, so only the second says how they do on new text.
LABELLED = [Path(__file__).with_name("secrets") / f"{name}.jsonl" for name in ("development", "test")]
# Each is repeated to fill the input.
ADVERSARIAL = {
    "one word": "a",
    "one random word": "aB3",
    "spaces": " ",
    "keyword": "password",
    "keywords": "password ",
    "mixed keywords": "password secret token key pwd 密码 a1 b2 c3 ",
    "assignments": "key=",
    "short assignments": ",pass:",
    "open quotes": 'password="',
    "sentences": "the password is ",
    "Chinese sentences": "密码是",
    "secrets": "password=hunter2 ",
    "markers": "[masked password] ",
    "BEGIN lines": "-----BEGIN PRIVATE" + " KEY-----\n",
    "key lines": "private key\n" + ("aB3" * 20 + "\n") * 50,
    "URLs": "://a:",
    "commands": "mysql curl -u ",
    "logins": "login a:",
    "cookies": "cookie: a=",
    "accounts": "user a1 log in as sudo is ab12 ",
    "bare keys": "id " + "aB3" * 8 + " ",
    "table rows": "user,password\n",
    "prefixes": "sk-eyJ-",
}
_MEBIBYTE = 1 << 20
_PIECE = 8


def is_masked(secret: str, text: str, masked: str) -> bool:
    """Neither the secret is left, nor any piece of it that the rest of the text lacks."""
    rest = text.replace(secret, "\0")
    pieces = (secret[start : start + _PIECE] for start in range(len(secret) - _PIECE + 1))
    return secret not in masked and not any(piece in masked and piece not in rest for piece in pieces)


def altered_rows(folder: Path) -> list[list[str]]:
    counts = {}
    for path in sorted(folder.glob("*.jsonl.gz")):
        name, split = path.name.split(".")[:2]
        texts = [record.text for corpus in data.load(folder, name, split) for record in corpus.records]
        started = time.process_time()
        altered = sum(mask(text)[0] != text for text in texts)
        counts[f"{name}.{split}"] = len(texts), altered, time.process_time() - started, sum(map(len, texts))
    counts["all"] = tuple(map(sum, zip(*counts.values(), strict=True)))
    return [
        [name, str(total), str(altered), f"{altered / total:.3%}", f"{500e6 * seconds / characters:.0f}"]
        for name, (total, altered, seconds, characters) in counts.items()
    ]


def adversarial_row(shape: str) -> list[str]:
    """Two sizes, to show how the time grows."""
    row, unit = [shape], ADVERSARIAL[shape]
    for size in (_MEBIBYTE // 4, _MEBIBYTE):
        text = unit * (size // len(unit.encode()))
        started = time.process_time()
        mask(text)
        row.append(f"{time.process_time() - started:.2f}")
    return row


def labelled_rows(path: Path) -> list[list[str]]:
    caught, unchanged = [], []
    # "§" breaks up the made-up credentials, so that scanners ignore the file.
    for line in filter(str.strip, path.read_text("utf-8").split("\n")):
        case = json.loads(line)
        text = case["text"].replace("§", "")
        masked, _ = mask(text)
        caught += (is_masked(secret.replace("§", ""), text, masked) for secret in case["secrets"])
        if not case["secrets"]:
            unchanged.append(masked == text)
    return [
        [path.stem, name, f"{sum(results)} of {len(results)}", f"{sum(results) / len(results):.1%}"]
        for name, results in (("secrets masked", caught), ("harmless texts unchanged", unchanged))
        if results
    ]


def main() -> None:
    # Imported here because the tests use this module, and need no server.
    from bench.service import markdown

    parser = argparse.ArgumentParser(prog="python -m bench.masking", description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder of evaluation sets")
    arguments = parser.parse_args()
    header = ["Set", "memories", "altered", "share", "CPU µs per 500 characters"]
    print(markdown(header, altered_rows(arguments.data)))
    print(markdown(["Input", "CPU s, 256 KiB", "CPU s, 1 MiB"], map(adversarial_row, ADVERSARIAL)))
    rows = [row for path in LABELLED if path.exists() for row in labelled_rows(path)]
    print(markdown(["Model-labelled set", "measure", "count", "share"], rows))


if __name__ == "__main__":
    main()
