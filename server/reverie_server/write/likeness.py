"""How two cards stand to each other, and what they are once merged."""

import re
from dataclasses import replace

from reverie_server.domain.memory import CONSTRAINT, DEFAULT_KIND, Content, Draft, Memory
from reverie_server.text import claims, wording
from reverie_server.text.terms import fold

_SIGNATURE = re.compile(r"\AAdded by \S+: ")


def says_the_same(old: Memory, new: Draft) -> bool:
    """A repeat or a close restatement. A card without a title fits any."""
    one, other = old.content, new.content
    if not _are_comparable(one, other) or fold(one.speaker) != fold(other.speaker):
        return False
    if new.kind not in (old.kind, DEFAULT_KIND) or _titles_differ(one, other):
        return False
    return is_same_text(one.text, other.text)


def is_same_text(one: str, other: str) -> bool:
    return wording.is_repeat(one, other) or wording.is_restatement(one, other)


def shares_title(old: Memory, new: Draft) -> bool:
    titles = (old.content.title, new.content.title)
    return (
        all(titles)
        and old.kind == new.kind
        and wording.is_repeat(*titles)
        and _are_comparable(old.content, new.content)
    )


def contradicts(old: Memory, new: Content) -> bool:
    """Whether any sentence of one contradicts any of the other."""
    speakers = (fold(old.content.speaker), fold(new.speaker))
    return _are_comparable(old.content, new) and any(
        claims.contradicts(one, other, speakers, as_rule=old.kind == CONSTRAINT or claims.is_rule(one))
        for one in wording.sentences(old.content.text)
        for other in wording.sentences(new.text)
    )


def replaces(old: Content, new: Content) -> bool:
    """Whether nothing in `old` is still true after `new`. A heading may be what tells two hosts apart."""
    speakers, stated = (fold(old.speaker), fold(new.speaker)), wording.sentences(new.text)
    was = wording.sentences(old.text)
    if not was or not _are_comparable(old, new) or _titles_differ(old, new):
        return False
    if old.tags and new.tags and set(map(fold, old.tags)).isdisjoint(map(fold, new.tags)):
        return False
    return all(any(claims.overturns(one, other, speakers) for other in stated) for one in was)


def merged(old: Memory, new: Draft, *, guest: str = "") -> Draft:
    """Adds the new text, in place of what it restates or overturns.

    A `guest` is the writer's name, if it may change none of the old words. What it adds is signed.
    """
    one, other = old.content, new.content
    text = one.text if guest and says_the_same(old, new) else _merged_text(old, new, guest)
    known = set(map(fold, one.tags))
    content = replace(
        one,
        text=text,
        title=one.title if guest else one.title or other.title,
        tags=(*one.tags, *(tag for tag in other.tags if fold(tag) not in known)),
        metadata=dict(sorted((one.metadata | other.metadata).items())),
    )
    return replace(
        old.draft,
        content=content,
        importance=max(old.importance, new.importance),
        protected=old.protected or bool(new.protected),
    )


def _merged_text(old: Memory, new: Draft, guest: str) -> str:
    had, added = old.content.text, new.content.text
    paragraphs = [had] if says_the_same(old, new) else had.split("\n\n")
    unsigned = [_SIGNATURE.sub("", each) for each in paragraphs]
    if f"\n\n{added}\n\n" in "\n\n".join(["", *unsigned, ""]) or any(
        wording.is_repeat(each, added) for each in unsigned
    ):
        return had
    if restated := [place for place, each in enumerate(unsigned) if wording.is_restatement(each, added)]:
        return (
            had if guest else "\n\n".join([*paragraphs[: restated[0]], added, *paragraphs[restated[0] + 1 :]])
        )
    if added.startswith(had.rstrip()) and had.rstrip()[-1] in ".!。！":
        if not guest:
            return added
        added = added.removeprefix(had.rstrip()).lstrip()
    if guest:
        return f"{had.rstrip()}\n\nAdded by {guest}: {added}"
    # A heading or an opening sentence may give the same words another subject, so only a bare one replaces.
    if len(wording.sentences(added)) == 1:
        overturned = [each for each in wording.sentences(had) if claims.overturns(each, added, ("", ""))]
        if len(overturned) == 1 and "\n" not in had.strip():
            had = re.sub(rf"(?:\A|(?<=[\s。！；])){re.escape(overturned[0])}[。！；]? *", "", had, count=1)
    return f"{had.strip()}\n\n{added}".lstrip()


def _titles_differ(one: Content, other: Content) -> bool:
    return bool(one.title and other.title) and not wording.is_repeat(one.title, other.title)


def _are_comparable(one: Content, other: Content) -> bool:
    """Metadata that disagrees says that they are about different things."""
    return all(other.metadata.get(key, value) == value for key, value in one.metadata.items())
