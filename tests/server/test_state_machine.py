"""Random writes, reviews, deletes, restores and restarts, against a simple model."""

import tempfile
from collections import Counter
from dataclasses import dataclass

from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

from reverie_base.home import Home
from tests.server.running import InProcess, refused

SUBJECTS, PORTS = ("wiki", "forum"), (80, 81, 82)
STATES = ("active", "pending", "rejected", "forgotten", "archived", "trashed")
any_card = precondition(lambda self: self.cards)
picks = st.integers(0, 1000)


@dataclass
class Card:
    id: str
    subject: str
    port: int
    is_human: bool
    state: str
    approved: bool


class Memories(RuleBasedStateMachine):
    """`cards` is in the order written, which is also the order of their times."""

    def __init__(self):
        super().__init__()
        self.folder = tempfile.TemporaryDirectory()
        self.service = InProcess(Home(self.folder.name))
        self.cards = []
        self.restart()

    def teardown(self):
        self.service.stop()
        self.folder.cleanup()

    def about(self, subject, state):
        return [card for card in self.cards if (card.subject, card.state) == (subject, state)]

    def successor(self, card):
        later = self.cards[self.cards.index(card) + 1 :]
        rivals = [
            each.id for each in later if each in self.about(card.subject, "active") and each.port != card.port
        ]
        return rivals[0] if rivals and card.state == "active" else ""

    @rule()
    def restart(self):
        self.owner = self.service.start()
        self.agent = self.service.connect("agent")

    @rule(subject=st.sampled_from(SUBJECTS), port=st.sampled_from(PORTS), is_human=st.booleans())
    def write(self, subject, port, is_human):
        current = [card for card in self.about(subject, "active") if not self.successor(card)]
        twins = [card for card in current if card.port == port]
        waiting = [card for card in self.about(subject, "pending") if card.port == port]
        saved = (self.owner if is_human else self.agent).remember(
            f"The {subject} is on port {port}.", project="p"
        )
        if not is_human and any(card.port == port for card in self.about(subject, "rejected")):
            assert saved.outcome == "rejected"
        elif twins:
            assert (saved.outcome, saved.memory.id) == ("duplicate", twins[-1].id)
            twins[-1].is_human |= is_human
        elif not is_human and any(card.is_human for card in current):
            assert saved.outcome == "pending"
            if waiting:
                assert saved.memory.id == waiting[-1].id
            else:
                self.cards.append(Card(saved.memory.id, subject, port, False, "pending", False))
        else:
            assert saved.outcome == "created"
            self.cards.append(Card(saved.memory.id, subject, port, is_human, "active", True))

    @precondition(lambda self: any(card.state == "pending" for card in self.cards))
    @rule(pick=picks, approve=st.booleans())
    def review(self, pick, approve):
        waiting = [card for card in self.cards if card.state == "pending"]
        card = waiting[pick % len(waiting)]
        (self.owner.approve if approve else self.owner.reject)(card.id)
        card.state, card.approved = "active" if approve else "rejected", approve

    @any_card
    @rule(
        pick=picks,
        how=st.sampled_from([("forget", "forgotten"), ("archive", "archived"), ("delete", "trashed")]),
    )
    def hide(self, pick, how):
        card, (method, state) = self.cards[pick % len(self.cards)], how
        if method != "delete" and card.state in ("pending", "rejected", "trashed"):
            with refused("FAILED_PRECONDITION"):
                getattr(self.owner, method)(card.id)
        else:
            getattr(self.owner, method)(card.id)
            card.state = state

    @any_card
    @rule(pick=picks)
    def restore(self, pick):
        card = self.cards[pick % len(self.cards)]
        self.owner.restore(card.id)
        card.state = "active" if card.approved else "pending"

    @any_card
    @rule(pick=picks)
    def erase(self, pick):
        self.owner.delete(self.cards.pop(pick % len(self.cards)).id, erase=True)

    @invariant()
    def list_recall_and_counts_agree(self):
        for state in STATES:
            listed = {memory.id: memory.superseded_by for memory in self.agent.list(project="p", state=state)}
            assert listed == {card.id: self.successor(card) for card in self.cards if card.state == state}
        status, counts = self.agent.status(), Counter(card.state for card in self.cards)
        reported = (status.memories, status.pending, status.forgotten, status.archived, status.trashed)
        assert reported == tuple(counts[state] for state in STATES if state != "rejected")
        hits = self.agent.recall("port", project="p", limit=100, min_relevance=0).hits
        found = {each for hit in hits for each in (hit.memory.id, *hit.duplicates)}
        assert found == {card.id for card in self.cards if card.state == "active"}


TestMemories = Memories.TestCase
TestMemories.settings = settings(
    max_examples=15,
    stateful_step_count=40,
    deadline=None,
    derandomize=True,
    database=None,
    suppress_health_check=list(HealthCheck),
)
