"""Variations on the fit sets, for ways of storing and asking that they lack. Labels follow by rule."""

import random
import re
from collections import Counter
from dataclasses import replace

from bench.data import Corpus, Question, Record
from reverie_server.recall.query import Query
from reverie_server.text.english import STOP_WORDS

_IDENTIFIER = re.compile(r"\b(?:[a-z]+(?:[A-Z][a-z]+)+|\w+(?:[_/]\w+)+|[A-Z]+-?\d{2,}\w*)\b", re.ASCII)
_WORD = re.compile(r"\b[A-Za-z]{4,}\b|[\u4e00-\u9fff]{2}", re.ASCII)
_PHRASE = re.compile(r"\b[a-z]{4,}(?: [a-z]{3,}){2,3}\b")
_HEADING = re.compile(r"【([^】]+)】\s*(.+)", re.DOTALL)
_ABOUT = ("{}", "{}", "what did we say about {}?", "where is {} used", "what was the problem with {} again?")


def with_cards(corpus: Corpus, rng: random.Random, share: float) -> Corpus:
    """A share of the turns become cards, so that neither sort wins for being what it is.

    People make cards of what matters, so evidence is the likelier to become one. Cards among turns are
    written on days of their own, and so the questions that name a date are left out.
    """
    evidence = {each for question in corpus.questions for each in question.evidence}
    first, last = corpus.records[0].time, corpus.records[-1].time

    def card(record: Record) -> Record:
        if share < 1:
            record = replace(record, time=first + (last - first) * (3 * rng.random() - 2))
        return replace(
            record, kind="knowledge", session="", speaker="", text=f"{record.speaker}: {record.text}"
        )

    records = [
        card(record) if rng.random() < share * (4 if record.id in evidence else 1) else record
        for record in corpus.records
    ]
    questions = [each for each in corpus.questions if share == 1 or not Query(each.text, each.now).dates]
    return replace(
        corpus, set="cards" if share == 1 else "cards_among_turns", records=records, questions=questions
    )


def with_titles(corpus: Corpus) -> Corpus:
    """RealMem's bracketed headings become titles, which are also asked for by name."""
    records = [
        replace(record, title=found[1], text=found[2])
        if (found := _HEADING.fullmatch(record.text))
        else record
        for record in corpus.records
    ]
    holders = _holders(records, lambda record: {record.title} - {""})
    questions = [_lookup(corpus, title, ids) for title, ids in holders.items() if len(ids) <= 3]
    return replace(corpus, set="lookups", records=records, questions=questions[:40])


def lookups(corpus: Corpus, rng: random.Random, count: int) -> Corpus:
    """Searches as people type them: an identifier, a quoted phrase, or a few rare words."""
    words = _holders(
        corpus.records, lambda record: {w.lower() for w in _WORD.findall(record.text)} - STOP_WORDS
    )
    questions = []
    for pattern, forms in ((_IDENTIFIER, _ABOUT), (_PHRASE, ('"{}"', 'who said "{}"?'))):
        holders = _holders(corpus.records, lambda record, pattern=pattern: set(pattern.findall(record.text)))
        rare = sorted(text for text, ids in holders.items() if len(ids) <= 2)
        for text in rng.sample(rare, min(count, len(rare))):
            ids = [record.id for record in corpus.records if text.lower() in record.text.lower()]
            questions.append(_lookup(corpus, rng.choice(forms).format(text), ids))
    for record in rng.sample(corpus.records, count):
        own = Counter(
            {w: -len(words[w]) for w in sorted(map(str.lower, _WORD.findall(record.text))) if w in words}
        )
        telling = [word for word, _ in own.most_common(6)]
        chosen = rng.sample(telling, min(len(telling), rng.randint(1, 3)))
        if chosen and len(ids := set.intersection(*(set(words[word]) for word in chosen))) <= 3:
            questions.append(_lookup(corpus, " ".join(chosen), ids))
    return replace(corpus, set="lookups_zh" if corpus.multilingual else "lookups", questions=questions)


def near_miss(question: Question, rng: random.Random) -> Question | None:
    """A lookup of an identifier that shares its last part with a stored one."""
    if question.kind != "lookup" or not (found := _IDENTIFIER.search(question.text)):
        return None
    other = re.sub("^[a-z]+|^[A-Z]+", lambda part: "".join(rng.choices("qxzkw", k=len(part[0]))), found[0])
    return (
        replace(question, text=question.text.replace(found[0], other), evidence=frozenset())
        if other != found[0]
        else None
    )


def shrunk(corpus: Corpus, question: Question, rng: random.Random, size: int) -> Corpus:
    """A new user's store: one answer, among a few memories that are not."""
    answer = rng.choice([record for record in corpus.records if record.id in question.evidence])
    others = [record for record in rng.sample(corpus.records, size) if record.id not in question.evidence]
    records = sorted([answer, *others[: size - 1]], key=lambda record: record.time)
    records = [replace(record, session="", kind="knowledge") for record in records]
    return replace(corpus, records=records, questions=[question])


def anonymous(corpus: Corpus) -> Corpus:
    """Without the speakers' names, which would give a related question away."""
    names = re.compile(rf"\b(?:{'|'.join(sorted({record.speaker for record in corpus.records}))})('s)?\b")
    records = [replace(record, speaker="", text=names.sub("", record.text)) for record in corpus.records]
    questions = [
        replace(question, text=names.sub(lambda name: "our" if name[1] else "we", question.text))
        for question in corpus.questions
    ]
    return replace(corpus, records=[record for record in records if record.text.strip()], questions=questions)


def _holders(records, keys_of) -> dict[str, list[str]]:
    holders: dict[str, list[str]] = {}
    for record in records:
        for key in sorted(keys_of(record)):
            holders.setdefault(key, []).append(record.id)
    return holders


def _lookup(corpus: Corpus, text: str, ids) -> Question:
    return Question(text, corpus.records[-1].time, "lookup", frozenset(ids))
