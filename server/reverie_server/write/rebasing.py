"""Carries a proposed edit over to a card that has changed since."""

from dataclasses import replace
from typing import Any

from reverie_server.domain.memory import Draft, Memory
from reverie_server.store import history
from reverie_server.store.reader import Reader


def rebased(reader: Reader, proposal: Memory, live: Memory) -> tuple[Draft, list[str]]:
    """The live card with the proposal's changes, and the names of the fields that both have changed."""
    revision = next(history.revisions_of(reader, live, proposal.edits_revision), None)
    base = revision.memory if revision else live
    clashes: list[str] = []

    def settled(name: str, was: Any, proposed: Any, now: Any) -> Any:
        if proposed in (was, now):
            return now
        if now == was:
            return proposed
        if name == "text" and proposed.startswith(was.rstrip() + "\n"):
            return now.rstrip() + proposed.removeprefix(was.rstrip())
        if name == "tags":
            return tuple(
                tag
                for tag in dict.fromkeys((*now, *proposed))
                if tag not in was or (tag in now and tag in proposed)
            )
        clashes.append(name)
        return proposed

    def fields(names: tuple[str, ...], *versions: object) -> dict[str, Any]:
        return {name: settled(name, *(getattr(each, name) for each in versions)) for name in names}

    words = fields(
        ("text", "title", "tags", "speaker", "metadata"), base.content, proposal.content, live.content
    )
    others = fields(("kind", "importance", "time"), base, proposal, live)
    return replace(live.draft, content=replace(live.content, **words), **others), clashes
