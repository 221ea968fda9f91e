"""Which cards wait for a person, and why."""

import re
from dataclasses import dataclass

from reverie_base.settings import Settings, SettingsError
from reverie_server.domain.errors import InvalidInputError, one_of
from reverie_server.domain.memory import CONSTRAINT, HUMAN, KINDS, Content, Draft, Memory
from reverie_server.domain.principal import Principal
from reverie_server.store.reader import Reader
from reverie_server.text import wording
from reverie_server.text.instructions import instructs_a_model
from reverie_server.text.terms import fold

CONFLICT = "conflict:"
EDIT, INSTRUCTS, GLOBAL_RULE, EVERY_CARD = "edit", "instructs", "global", "all"
HIDDEN_BY_AGENT = "hidden"
"""Holds nothing: it marks a guarded card that still stands against an agent's contradiction."""
_REASONS = {
    EDIT: "it changes a person's card or a constraint",
    INSTRUCTS: "it seems to instruct a model",
    GLOBAL_RULE: "it adds to the global profile or constraints, and does not quote the user",
    EVERY_CARD: "review.mode is all",
}
_USERS = ("user", "human", "用户")
_RECENT_TURNS = 300
_QUOTING = re.compile(
    r"(?:(?:the )?user(?: said| says| wrote| stated)?|用户说?)?[:：,， ]*[\"“「](.+)[\"”」][.。]?",
    re.I | re.S,
)


@dataclass(frozen=True, slots=True)
class ReviewRules:
    mode: str = "flagged"
    exempt_authors: frozenset[str] = frozenset()
    exempt_kinds: frozenset[str] = frozenset()

    @staticmethod
    def of(settings: Settings) -> "ReviewRules":
        try:
            kinds = frozenset(one_of("kind", kind, KINDS) for kind in settings.names("review.exempt_kinds"))
        except InvalidInputError as error:
            raise SettingsError(f"review.exempt_kinds: {error}") from None
        return ReviewRules(
            settings.text("review.mode"), frozenset(settings.names("review.exempt_authors")), kinds
        )

    def apply_to(self, author: str, *kinds: str) -> bool:
        return self.mode != "none" and author not in self.exempt_authors and not self.exempt_kinds >= {*kinds}


def is_guarded(card: Memory) -> bool:
    """Whether only a person may overturn it."""
    return card.origin == HUMAN or card.kind == CONSTRAINT or card.protected


def own_holds(
    reader: Reader, rules: ReviewRules, writer: Principal, project_id: str, draft: Draft
) -> list[str]:
    """What the card is held for, whatever other cards say."""
    content = draft.content
    words = (
        content.text,
        content.title,
        content.speaker,
        *content.tags,
        *map(" ".join, content.metadata.items()),
    )
    holds = [EVERY_CARD] * (rules.mode == "all") + [INSTRUCTS] * instructs_a_model("\n".join(words))
    is_rule_for_all = not (writer.is_owner or project_id) and draft.kind in ("profile", CONSTRAINT)
    return holds + [GLOBAL_RULE] * (is_rule_for_all and not _quotes_the_user(reader, writer, content))


def reasons(holds: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(
        f"held for review: {_REASONS.get(hold) or f'it contradicts {hold.removeprefix(CONFLICT)}'}"
        for hold in holds
    )


def conflicts(holds: tuple[str, ...]) -> list[str]:
    return [hold.removeprefix(CONFLICT) for hold in holds if hold.startswith(CONFLICT)]


def _quotes_the_user(reader: Reader, writer: Principal, content: Content) -> bool:
    text = quoted[1] if (quoted := _QUOTING.fullmatch(content.text.strip())) else content.text
    return len(content.title) <= 60 and any(
        fold(turn.content.speaker) in _USERS and writer.sees(turn) and wording.quotes(text, turn.content.text)
        for turn in reader.latest_turns(_RECENT_TURNS, writer.clearance)
    )
