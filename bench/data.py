"""Reads the evaluation sets. docs/benchmarks.md gives their format and their authors."""

import gzip
import json
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

CACHE = Path(__file__).with_name("cache")


@dataclass(frozen=True)
class Record:
    id: str
    text: str
    speaker: str
    session: str
    time: datetime
    kind: str = "turn"
    title: str = ""
    tags: tuple[str, ...] = ()


@dataclass(frozen=True)
class Question:
    text: str
    now: datetime
    kind: str
    evidence: frozenset[str]
    outdated: frozenset[str] = frozenset()


@dataclass(frozen=True)
class Corpus:
    """One store and its questions."""

    set: str
    id: str
    records: list[Record]
    questions: list[Question]

    @property
    def multilingual(self) -> bool:
        return self.set.endswith("_zh")

    def cutoff(self, question: Question) -> datetime | None:
        """RealMem's later notes restate the answers, so its questions see only the past."""
        return question.now if self.set == "realmem" else None


def load(folder: Path, name: str, split: str) -> list[Corpus]:
    with gzip.open(folder / f"{name}.{split}.jsonl.gz", "rt", encoding="utf-8") as lines:
        return [corpus(name, json.loads(line)) for line in lines]


def corpus(name: str, store: dict) -> Corpus:
    records = [_record(name, memory) for memory in store["memories"]]
    questions = [
        Question(
            q["text"],
            _time(q["asked_at"] or store["memories"][-1]["time"]),
            q["kind"],
            frozenset(q["evidence"]),
            frozenset(q.get("outdated", ())),
        )
        for q in store["questions"]
    ]
    return Corpus(name, store["id"], records, questions)


def _record(name: str, memory: dict) -> Record:
    if name == "realmem":
        return Record(memory["id"], memory["text"], "", "", _time(memory["time"]), "knowledge")
    fields = (memory[name] for name in ("id", "text", "speaker", "session"))
    return Record(*fields, _time(memory["time"]), memory.get("kind", "turn"), memory.get("title", ""))


def _time(text: str) -> datetime:
    return datetime.fromisoformat(text).replace(tzinfo=UTC)
