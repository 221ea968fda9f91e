"""Whole-table work for `reindex` and `check`, and the removal of vectors that no model uses."""

from collections.abc import Iterator

from sqlalchemy import ColumnElement, Table, and_, delete, func, select

from reverie_server.domain.memory import ERASED
from reverie_server.store import codec
from reverie_server.store.reader import Reader
from reverie_server.store.schema import changes, contents, memories, projects, revisions, terms, vectors
from reverie_server.store.transaction import Transaction


def memory_keys(reader: Reader) -> list[int]:
    kept = select(memories.c.key).where(memories.c.tenant_id == reader.tenant, memories.c.state != ERASED)
    return list(reader.connection.scalars(kept.order_by(memories.c.key)))


def vector_spaces(reader: Reader) -> set[str]:
    stamps = select(vectors.c.stamp).where(vectors.c.tenant_id == reader.tenant).distinct()
    return {stamp for stamp in reader.connection.scalars(stamps) if stamp.strip("-")}


def drop_terms(transaction: Transaction) -> None:
    transaction.connection.execute(delete(terms).where(terms.c.tenant_id == transaction.tenant))


def drop_vectors(transaction: Transaction, *, except_space: str = "") -> None:
    others = (vectors.c.tenant_id == transaction.tenant, vectors.c.stamp != except_space)
    transaction.connection.execute(delete(vectors).where(*others))


def damaged_rows(reader: Reader, name: str) -> int:
    """How many rows of `terms` or `vectors` fail their checksum, blanked ones aside."""
    table = terms.metadata.tables[name]
    query = select(*table.c["stamp", "data", "checksum"]).where(table.c.tenant_id == reader.tenant)
    rows = reader.connection.execute(query)
    return sum(1 for stamp, data, checksum in rows if stamp.strip("-") and not codec.intact(data, checksum))


def record_problems(reader: Reader) -> Iterator[str]:
    """Damage to the primary records, which nothing can rebuild."""
    mine = memories.c.tenant_id

    def own(table: Table, *conditions: ColumnElement[bool]) -> ColumnElement[bool]:
        return and_(table.c.tenant_id == mine, *conditions)

    query = (
        select(memories.c.id, memories.c.project_id, projects.c.name, revisions.c.revision)
        .add_columns(contents.c.data, contents.c.checksum)
        .select_from(memories)
        .outerjoin(contents, own(contents, contents.c.content_key == memories.c.content_key))
        .outerjoin(projects, own(projects, projects.c.id == memories.c.project_id))
        .outerjoin(
            revisions,
            own(
                revisions,
                revisions.c.memory_key == memories.c.key,
                revisions.c.revision == memories.c.revision,
            ),
        )
        .where(mine == reader.tenant, memories.c.state != ERASED)
    )
    for memory_id, project_id, project, revision, data, checksum in reader.connection.execute(query):
        if not codec.intact(data, checksum):
            yield f"memory {memory_id}: its text is missing or damaged"
        if project_id and project is None:
            yield f"memory {memory_id}: its project is missing"
        if revision is None:
            yield f"memory {memory_id}: its live revision is missing"
    logged = reader.connection.scalar(select(func.count()).where(changes.c.tenant_id == reader.tenant))
    if logged != reader.log_end():
        yield f"the change log has {logged} rows, not {reader.log_end()}"
