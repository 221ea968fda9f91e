"""How two cards stand to each other, and what they are once merged."""

from dataclasses import replace

from reverie_server.domain.memory import CONSTRAINT, DEFAULT_KIND, Content, Draft, Memory
from reverie_server.text import wording
from reverie_server.text.terms import fold


def says_the_same(old: Memory, new: Draft, *, restated: bool = True) -> bool:
    """A repeat or, with `restated`, a close restatement. A card without a title fits any."""
    one, other = old.content, new.content
    if not _are_comparable(one, other) or fold(one.speaker) != fold(other.speaker):
        return False
    if new.kind not in (old.kind, DEFAULT_KIND) or _titles_differ(one, other):
        return False
    return wording.is_repeat(one.text, other.text) or (
        restated and wording.is_restatement(one.text, other.text)
    )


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
        wording.contradicts(one, other, speakers, as_rule=old.kind == CONSTRAINT)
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
    return all(any(wording.overturns(one, other, speakers) for other in stated) for one in was)


def merged(old: Memory, new: Draft, *, rewords: bool) -> Draft:
    """A paragraph that the new text restates takes its wording if it `rewords`; anything else is added."""
    one, other = old.content, new.content
    paragraphs = [one.text] if says_the_same(old, new) else one.text.split("\n\n")
    if f"\n\n{other.text}\n\n" in f"\n\n{one.text}\n\n" or any(
        wording.is_repeat(each, other.text) for each in paragraphs
    ):
        text = one.text
    elif restated := [each for each in paragraphs if wording.is_restatement(each, other.text)]:
        text = (
            "\n\n".join(other.text if each == restated[0] else each for each in paragraphs)
            if rewords
            else one.text
        )
    elif other.text.startswith(one.text.rstrip()) and one.text.rstrip()[-1] in ".!。！":
        text = other.text
    else:
        text = f"{one.text.rstrip()}\n\n{other.text}"
    known = set(map(fold, one.tags))
    content = replace(
        one,
        text=text,
        title=one.title or other.title,
        tags=(*one.tags, *(tag for tag in other.tags if fold(tag) not in known)),
        metadata=dict(sorted((one.metadata | other.metadata).items())),
    )
    return replace(
        old.draft,
        content=content,
        importance=max(old.importance, new.importance),
        protected=old.protected or bool(new.protected),
    )


def _titles_differ(one: Content, other: Content) -> bool:
    return bool(one.title and other.title) and not wording.is_repeat(one.title, other.title)


def _are_comparable(one: Content, other: Content) -> bool:
    """Metadata that disagrees says that they are about different things."""
    return all(other.metadata.get(key, value) == value for key, value in one.metadata.items())
