"""Work on a store that no service holds: `reverie reindex`, `check` and `encryption`."""

import contextlib
import json
import statistics
from collections.abc import Callable, Iterator
from typing import Any

from reverie_base import lock
from reverie_base.home import Home, write_private
from reverie_base.settings import Settings, checked_value
from reverie_models import Embedder, ModelError
from reverie_server import encryption
from reverie_server.app import embedder_loader
from reverie_server.domain.errors import NotFoundError, StoreDamagedError, UnavailableError, WrongStateError
from reverie_server.index.embedding import embed_memories, space_of
from reverie_server.index.models import describe, model_name
from reverie_server.index.vectors import STORED
from reverie_server.store import maintenance
from reverie_server.store.store import PERSONAL_TENANT, Store
from reverie_server.text import chunks
from reverie_server.text.analysis import ANALYSER, analyse

Progress = Callable[[str, int, int], None]
_TERMS_AT_ONCE = 500
_VECTORS_AT_ONCE = 32


def reindex(home: Home, *, embedder: str | None, progress: Progress) -> dict[str, Any]:
    """Makes all terms and vectors again from the text. Run again after a kill, it carries on."""
    settings = Settings(home)
    setting = (
        str(checked_value("models.embedder", embedder)) if embedder else settings.text("models.embedder")
    )
    marker = home.path / "reindex.json"
    with _opened(home) as store:
        with store.read(PERSONAL_TENANT) as reader:
            name = model_name("embedder", setting, reader.is_multilingual())
        model = None
        if name != "none":
            try:
                model = embedder_loader(settings)(name, lambda done, total: progress("download", done, total))
            except ModelError as error:
                raise UnavailableError(f"nothing was changed: {error}") from None

        # The marker says that the old rows are gone, so whatever is there now is this run's own work.
        plan = json.dumps({"analyser": ANALYSER, "vectors": model and space_of(model)[0]})
        resumed = marker.exists() and marker.read_bytes() == plan.encode()
        if not resumed:
            _drop_derived(store, vectors_too=model is not None)
            write_private(marker, plan)
        memories = sum(_make_terms(store, tenant, progress) for tenant in store.tenants())
        embedded = sum(_make_vectors(store, tenant, model, progress) for tenant in store.tenants() if model)
        marker.unlink()
    return {"memories": memories, "embedded": embedded, "embedder": name, "resumed": resumed}


def check(home: Home) -> dict[str, Any]:
    """Reads everything, and changes nothing."""
    problems: list[str] = []
    notes: list[str] = []
    memories = 0
    try:
        with _opened(home) as store:
            problems += store.database.damage()
            for tenant in store.tenants():
                memories += _check_tenant(store, tenant, problems, notes)
    except StoreDamagedError as error:
        problems.append(str(error).partition(";")[0])
    return {"ok": not problems, "memories": memories, "problems": problems, "notes": notes}


def change_encryption(home: Home, action: str) -> dict[str, Any]:
    home.create()
    with _held(home):
        old = encryption.current_key(home, action)
        # Opening checks the key, and closing empties the journal.
        Store(home.database, old).database.close()
        return {"key": encryption.change(home, action, old), "encrypted": encryption.is_on(home)}


@contextlib.contextmanager
def _opened(home: Home) -> Iterator[Store]:
    if not home.database.exists():
        raise NotFoundError(f"there is no store in {home.path}")
    with _held(home):
        store = Store(home.database, encryption.key_of(home))
        with contextlib.closing(store.database):
            yield store


@contextlib.contextmanager
def _held(home: Home) -> Iterator[None]:
    try:
        with lock.hold(home.lock):
            home.announcement.unlink(missing_ok=True)
            yield
    except lock.LockHeldError:
        raise WrongStateError("a running service holds the store; run `reverie stop` first") from None


def _drop_derived(store: Store, *, vectors_too: bool) -> None:
    for tenant in store.tenants():
        with store.write(tenant, "reindex") as transaction:
            maintenance.drop_terms(transaction)
            if vectors_too:
                maintenance.drop_vectors(transaction)
    store.database.compact()


def _make_terms(store: Store, tenant: int, progress: Progress) -> int:
    with store.read(tenant) as reader:
        has_terms = {entry.key: entry.terms is not None for entry in reader.entries(ANALYSER)}
    missing = [key for key, present in has_terms.items() if not present]
    for batch in _batches("terms", missing, len(has_terms), _TERMS_AT_ONCE, progress):
        with store.write(tenant, "reindex") as transaction:
            found = transaction.memories(batch).values()
            transaction.put_terms(
                ANALYSER,
                {each.content_key: analyse(each.content, each.time, each.kind).pack() for each in found},
            )
    return len(has_terms)


def _make_vectors(store: Store, tenant: int, model: Embedder, progress: Progress) -> int:
    with store.read(tenant) as reader:
        keys = maintenance.memory_keys(reader)
        done = {key for key, _ in reader.vectors(space_of(model)[0])}
    missing = [key for key in reversed(keys) if key not in done]
    for batch in _batches("vectors", missing, len(keys), max(_VECTORS_AT_ONCE, model.batch_size), progress):
        for error in embed_memories(store, tenant, model, batch, lambda: None).values():
            raise UnavailableError(
                f"embedding failed: {describe(error)}; run `reverie reindex` again to carry on"
            )
    return len(missing)


def _batches(stage: str, keys: list[int], total: int, size: int, progress: Progress) -> Iterator[list[int]]:
    for first in range(0, len(keys), size):
        progress(stage, total - len(keys) + first, total)
        yield keys[first : first + size]
    progress(stage, total, total)


def _check_tenant(store: Store, tenant: int, problems: list[str], notes: list[str]) -> int:
    with store.read(tenant, snapshot=True) as reader:
        problems += maintenance.record_problems(reader)
        entries = {entry.key: entry.terms for entry in reader.entries(ANALYSER)}
        wrong_terms = 0
        chunk_counts = {}
        for batch in _batches("", list(entries), 0, _TERMS_AT_ONCE, lambda *_: None):
            for key, memory in reader.memories(batch).items():
                chunk_counts[key] = len(chunks.spans(memory.content.text))
                wrong_terms += entries[key] not in (
                    None,
                    analyse(memory.content, memory.time, memory.kind).pack(),
                )
        wrong_terms += maintenance.damaged_rows(reader, "terms")
        wrong_vectors = maintenance.damaged_rows(reader, "vectors")
        embedded: set[int] = set()
        for space in maintenance.vector_spaces(reader):
            widths = {
                key: len(data) / STORED.itemsize / chunk_counts.get(key, 1)
                for key, data in reader.vectors(space)
            }
            usual = statistics.mode(widths.values()) if widths else 0
            wrong_vectors += sum(width != usual for width in widths.values())
            embedded |= widths.keys()
    for count, what in ((wrong_terms, "terms"), (wrong_vectors, "vectors")):
        if count:
            problems.append(f"the {what} of {count} memories are damaged; `reverie reindex` makes them again")
    lacking = {
        "current terms": sum(terms is None for terms in entries.values()),
        "vectors": len(entries.keys() - embedded),
    }
    notes += [f"{count} memories have no {what} yet" for what, count in lacking.items() if count]
    return len(entries)
