"""Shows what differs between two versions of a memory."""

import difflib
import itertools

from reverie_server.domain.memory import SENSITIVITIES, Memory

# Matching lines takes quadratic time at worst.
_MOST_LINES = 2000


def between(old: Memory | None, new: Memory) -> str:
    """Changed fields, then a unified diff of the text."""
    before, after = _fields(old or new), _fields(new)
    lines = [
        f"{name}: {before[name] or '(none)'} -> {value or '(none)'}"
        for name, value in after.items()
        if value != before[name]
    ]
    was, now = old.content.text.splitlines() if old else [], new.content.text.splitlines()
    if was != now and max(len(was), len(now)) > _MOST_LINES:
        return "\n".join([*lines, f"text: {len(was):,} lines -> {len(now):,} lines, too long to compare"])
    return "\n".join([*lines, *itertools.islice(difflib.unified_diff(was, now, lineterm=""), 2, None)])


def _fields(memory: Memory) -> dict[str, object]:
    content = memory.content
    return {
        "state": memory.state,
        "title": content.title,
        "kind": memory.kind,
        "tags": ", ".join(content.tags),
        "importance": memory.importance,
        "speaker": content.speaker,
        "time": memory.time.isoformat(),
        "metadata": ", ".join(map("=".join, content.metadata.items())),
        "sensitivity": SENSITIVITIES[memory.sensitivity],
        "protected": "yes" if memory.protected else "no",
        "superseded by": memory.superseded_by,
    }
