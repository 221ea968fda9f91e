"""How memories and hits look to a person."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from reverie.v1.memory_pb2 import Memory
from reverie.v1.recall_pb2 import Hit, TimeReading
from reverie_cli.terminal import say, say_table

if TYPE_CHECKING:
    from reverie.v1.review_pb2 import Proposal

_PREVIEW_CHARACTERS = 200
_INDENT = "    "


def home_of(memory: Memory) -> str:
    return f"project {memory.project}" if memory.project else "global memory"


def say_summary(memory: Memory) -> None:
    say(_heading(memory) + _standing(memory))
    say(_preview(memory))


def say_turns(turns: Iterable[Memory], indent: str = _INDENT) -> None:
    for turn in turns:
        say(indent + _preview(turn).removeprefix(_INDENT))


def say_reading(reading: TimeReading) -> None:
    start, end = (time[:16].replace("T", " ") for time in (reading.start_time, reading.end_time))
    meaning = f"{start} to {end}" if start else "no session that is stored"
    if reading.sessions:
        meaning = f"session {_one_line(', '.join(reading.sessions))} ({meaning})"
    say(f"Read {f'“{_one_line(reading.text)}”' if reading.text else 'the question'} as {meaning}.")


def say_hit(hit: Hit) -> None:
    notes = [f"  (outdated: see {hit.superseded_by})"] * bool(hit.superseded_by)
    notes += [f"  (and {len(hit.duplicates)} more like it)"] * bool(hit.duplicates)
    say(_heading(hit.memory, f"{hit.relevance:.2f}") + "".join(notes))
    say_turns(hit.before, "  | ")
    say(_body(hit.memory, _one_line(hit.snippet)))
    say_turns(hit.after, "  | ")
    if hit.HasField("explanation"):
        why = hit.explanation
        by_weight = sorted(why.contributions.items(), key=lambda part: -abs(part[1]))
        parts = ", ".join(f"{name} {part:+.2f}" for name, part in by_weight)
        signals = ", ".join(f"{name} {value:.2f}" for name, value in sorted(why.signals.items()))
        say(f"{_INDENT}found by  {', '.join(why.channels)}")
        say(f"{_INDENT}score     {why.score:.2f}: {parts}")
        say(f"{_INDENT}signals   {signals}")


def say_memory(memory: Memory) -> None:
    details = {
        "id": memory.id,
        "title": memory.title,
        "kind": memory.kind,
        "state": memory.state,
        "project": memory.project or "(global)",
        "session": memory.session,
        "source id": memory.source_id,
        "speaker": memory.speaker,
        "time": memory.time,
        "tags": ", ".join(memory.tags),
        "importance": str(memory.importance),
        "metadata": ", ".join(f"{key}={value}" for key, value in sorted(memory.metadata.items())),
        "sensitivity": memory.sensitivity,
        "protected": "yes" * memory.protected,
        "valid to": memory.valid_to and f"{memory.valid_to}, superseded by {memory.superseded_by}",
        "edits": memory.edits,
        "erased at": memory.erase_time,
        "author": f"{memory.author} ({memory.origin})",
        "updated": memory.update_time,
        "etag": memory.etag,
    }
    say_table([(name, _one_line(value)) for name, value in details.items() if value])
    say()
    say(memory.text)


def say_proposal(proposal: "Proposal") -> None:
    """In full: what is approved must be what was read."""
    memory = proposal.memory
    say(f"{_heading(memory)}  by {memory.author}")
    labels = (memory.title, memory.speaker, *memory.tags, *map("=".join, sorted(memory.metadata.items())))
    if any(labels):
        say(f"{_INDENT}[{_one_line(', '.join(filter(None, labels)))}]")
    say_indented(memory.text)
    for reason in proposal.reasons:
        say(f"  ! {reason}")
    if proposal.HasField("live"):
        say(f"  It would change {proposal.live.id}:")
        say_indented(proposal.diff)
    for other in proposal.conflicts:
        say(f"  {other.id} ({other.kind}, by {other.author}, {other.time[:10]}) says:")
        say_indented(other.text)


def say_indented(text: str) -> None:
    for line in text.splitlines():
        say(_INDENT + line)


def _standing(memory: Memory) -> str:
    notes = {
        memory.sensitivity: memory.sensitivity not in ("internal", ""),
        "protected": memory.protected,
        f"superseded by {memory.superseded_by}": memory.superseded_by,
        f"erased on {memory.erase_time[:10]}": memory.erase_time,
    }
    return "".join(f"  ({note})" for note, applies in notes.items() if applies)


def _heading(memory: Memory, *extra: str) -> str:
    return "  ".join(
        [memory.id, memory.time[:10], *extra, memory.kind, _one_line(memory.project) or "(global)"]
    )


def _preview(memory: Memory) -> str:
    text = _one_line(memory.text[: 4 * _PREVIEW_CHARACTERS])
    return _body(memory, text[:_PREVIEW_CHARACTERS] + ("…" if len(text) > _PREVIEW_CHARACTERS else ""))


def _body(memory: Memory, text: str) -> str:
    label = _one_line(memory.title or memory.speaker)
    return f"{_INDENT}{label}: {text}" if label else f"{_INDENT}{text}"


def _one_line(text: str) -> str:
    return " ".join(text.split())
