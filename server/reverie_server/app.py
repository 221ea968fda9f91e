"""Settings in, running service out: the only place that wires the parts together."""

import locale
import threading

from reverie.v1 import admin_pb2, memory_pb2, recall_pb2, review_pb2
from reverie_base.home import Home
from reverie_base.settings import Settings
from reverie_models import Embedder, Progress, Reranker, load_embedder, load_reranker
from reverie_server import encryption
from reverie_server.api import rpcs
from reverie_server.api.access import AccessOperations
from reverie_server.api.admin import AdminOperations
from reverie_server.api.grpc_server import GrpcServer
from reverie_server.api.http_server import HttpServer
from reverie_server.api.lifecycle import LifecycleOperations
from reverie_server.api.listening import Listening
from reverie_server.api.memories import MemoryOperations
from reverie_server.api.recall import RecallOperations
from reverie_server.api.review import ReviewOperations
from reverie_server.api.tokens import Tokens
from reverie_server.index.backlog import Backlog
from reverie_server.index.indexes import Indexes
from reverie_server.index.models import Loader, Models
from reverie_server.index.selection import Selection
from reverie_server.recall.recaller import Recaller
from reverie_server.store.store import Store
from reverie_server.write.holds import ReviewRules
from reverie_server.write.janitor import Janitor
from reverie_server.write.policy import Policy
from reverie_server.write.writer import Writer

SERVICES = [
    service
    for file in (memory_pb2, recall_pb2, review_pb2, admin_pb2)
    for service in file.DESCRIPTOR.services_by_name.values()
]
_GRACE_SECONDS = 5


def embedder_loader(settings: Settings) -> Loader[Embedder]:
    def load(name: str, progress: Progress) -> Embedder:
        return load_embedder(
            name,
            progress=progress,
            threads=settings.number("models.threads"),
            api_base=settings.text("models.api_base") or None,
            api_key=settings.text("models.api_key") or None,
        )

    return load


def configured_models(settings: Settings) -> Models:
    def reranker(name: str, progress: Progress) -> Reranker:
        return load_reranker(name, progress=progress, threads=settings.number("models.threads"))

    embedder = (settings.text("models.embedder"), embedder_loader(settings))
    return Models(embedder, (settings.text("models.reranker"), reranker))


def _locale_is_foreign() -> bool:
    name = locale.setlocale(locale.LC_CTYPE).lower()
    return not name.startswith(("en", "c.", "posix", "utf-8")) and name != "c"


class Service:
    """Serving once constructed. The caller holds the home's lock."""

    def __init__(
        self,
        home: Home,
        settings: Settings,
        models: Models | None = None,
        stop: threading.Event | None = None,
    ) -> None:
        self.stop_requested = stop or threading.Event()
        self._home = home
        listening, review = Listening(settings), ReviewRules.of(settings)
        self.store = store = Store(home.database, encryption.key_of(home))
        # A kill may have come between an erasure and the emptying of the journal.
        store.database.flush_journal()
        self.models = models = models or configured_models(settings)
        self.tokens = tokens = Tokens(store, home)
        tokens.write_first_tokens()
        indexes = Indexes(store)
        selection = Selection(store, indexes, models, _locale_is_foreign())
        self._backlog = Backlog(store, indexes, models, selection)
        self._recaller = Recaller(
            store, indexes, selection, self._backlog, settings.number("models.timeout_ms") / 1000
        )
        policy = settings.path("policy.file")
        writer = Writer(store, Policy(policy or home.policy, optional=not policy), review)
        writer.on_erase.append(lambda _, ids: home.remove_drafts(ids))
        trash_days = settings.number("retention.trash_days")
        self.janitor = Janitor(store, writer, trash_days, settings.number("retention.turn_days"))
        admin = AdminOperations(store, indexes, selection, self._backlog, writer, self.stop_requested)
        forget = settings.text("retention.session_cards") == "forget"
        operations = [
            MemoryOperations(store, indexes, writer, self._recaller, trash_days),
            LifecycleOperations(store, indexes, writer, self._recaller, forget_session_cards=forget),
            RecallOperations(store, self._recaller, writer),
            ReviewOperations(store, indexes, writer),
            AccessOperations(store, tokens),
            admin,
        ]
        served = rpcs.of(SERVICES, operations, tokens)
        self._server = GrpcServer(served, listening)
        self._http = HttpServer(served, settings.number("http.port"))
        self.http_url = admin.http_url = self._http.url
        self.address = admin.address = self._server.address
        admin.tls_address = self._server.tls_address
        self._backlog.start()
        self.janitor.start()
        self._server.start()
        self._http.start()
        home.announce(self.address, self.http_url)

    def close(self) -> None:
        self.stop_requested.set()
        self._home.announcement.unlink(missing_ok=True)
        self._http.begin_stop(_GRACE_SECONDS)
        self._server.stop(_GRACE_SECONDS)
        self._http.finish_stop()
        self.janitor.stop()
        self._backlog.stop()
        self._recaller.close()
        self.models.close()
        self.store.database.close()
