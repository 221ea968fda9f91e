"""Stores a short coding conversation and asks about it. Run it with `uv run examples/demo.py`.

It works in a temporary home, so it leaves nothing behind but the models in your cache folder.
"""

import json
import sys
import tempfile
import textwrap
from pathlib import Path

from reverie import Client, ReverieError
from reverie_cli.progress import follow_indexing

CONVERSATION = Path(__file__).with_name("conversation.jsonl")
QUESTIONS = [
    "Why were customers charged twice?",
    "Can we deploy on a Friday?",
    "Who approves tax changes?",
]


def demonstrate(client: Client) -> None:
    with CONVERSATION.open(encoding="utf-8") as lines:
        stored = client.ingest(map(json.loads, lines), project="shop")
    print(f"Stored {stored.created} turns from {CONVERSATION.name}.", flush=True)

    # Recall works at once. Waiting for the models, downloaded only the first time, makes it better.
    follow_indexing(client)

    degraded: dict[str, None] = {}
    for question in QUESTIONS:
        found = client.recall(question, project="shop", limit=2)
        degraded |= dict.fromkeys(found.degraded)
        print(f"\n{question}")
        for hit in found.hits:
            line = f"{hit.relevance:.2f}  {hit.memory.time[:10]}  {hit.memory.speaker}: {hit.snippet}"
            print(textwrap.fill(line, 100, initial_indent="  ", subsequent_indent=" " * 20))
    for reason in degraded:
        print(f"\nThese answers are degraded: {reason}")


def main() -> None:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home, Client(home=home) as client:
        try:
            demonstrate(client)
        finally:
            client.stop()


if __name__ == "__main__":
    try:
        main()
    except ReverieError as error:
        sys.exit(f"The demo failed: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
