"""Finds, creates, renames and merges projects."""

import itertools
import secrets
from collections.abc import Callable

from reverie_server.domain import limits
from reverie_server.domain.access import ProjectRef
from reverie_server.domain.errors import (
    AlreadyExistsError,
    DeniedError,
    InvalidInputError,
    NotFoundError,
    quoted,
)
from reverie_server.domain.memory import GLOBAL
from reverie_server.domain.principal import Principal
from reverie_server.store.reader import Reader
from reverie_server.store.transaction import Transaction
from reverie_server.text.terms import fold
from reverie_server.write.checks import identifier, label

_KEY_SORTS = ("commit:", "remote:", "path:")


def find(reader: Reader, ref: ProjectRef) -> str | None:
    """The project's id, GLOBAL if `ref` names none, or None if it does not exist yet."""
    aliases = _aliases(ref)
    if not aliases:
        return GLOBAL
    known = reader.aliased(aliases)
    return next((known[alias] for alias in aliases if alias in known), None)


def find_or_create(transaction: Transaction, principal: Principal, ref: ProjectRef) -> str:
    project_id = find(transaction, ref)
    if principal.projects is not None:
        # It learns no keys either, or it could draw another repository's memories into its own project.
        if project_id is None or not principal.reaches(project_id):
            raise DeniedError("this token cannot write to that project")
        return project_id
    if project_id is None:
        name = _checked_name(ref.name or ref.workspace_name.strip()[:150] or "project")
        identifier("the project's name", name)
        name = _unused(name, lambda option: bool(transaction.aliased(_aliases(ProjectRef(option)))))
        project_id = "p" + secrets.token_hex(6)
        transaction.add_project(project_id, name)
        transaction.point_aliases(project_id, [f"id:{project_id}", _name_alias(name)])
    if ref.workspace_keys and not ref.name:
        _learn_keys(transaction, project_id, _aliases(ref))
    return project_id


def rename(transaction: Transaction, principal: Principal, project: str, name: str) -> str:
    project_id = existing(transaction, principal, project)
    name = identifier("the project's name", _checked_name(name))
    holder = find(transaction, ProjectRef(name))
    if holder and holder != project_id and fold(name) in (holder, fold(transaction.project(holder).name)):
        raise AlreadyExistsError(
            f"another project is called {quoted(name)}; merge them, or pick another name"
        )
    transaction.rename_project(project_id, name)
    transaction.point_aliases(project_id, [_name_alias(name)])
    return project_id


def merge(transaction: Transaction, principal: Principal, source: str, target: str) -> str:
    """Sessions that share only a name stay apart: the source's get its name added."""
    source_id, target_id = (existing(transaction, principal, name) for name in (source, target))
    if source_id == target_id:
        raise InvalidInputError("a project cannot be merged into itself")
    ours, theirs = transaction.session_names(source_id), transaction.session_names(target_id)
    name = transaction.project(source_id).name
    taken = ours | theirs
    renamed = {old: _unused(f"{old} ({name})".strip(), taken.__contains__) for old in (ours & theirs) | {""}}
    stricter = max(transaction.project(each).sensitivity for each in (source_id, target_id))
    if stricter != transaction.project(target_id).sensitivity:
        transaction.set_project_sensitivity(target_id, stricter)
    transaction.merge_project(source_id, target_id, renamed)
    return target_id


def _learn_keys(transaction: Transaction, project_id: str, keys: list[str]) -> None:
    """A path names a project only until it has a better key: another repository may come to stand there."""
    paths = [key for key in keys if key.startswith("path:")]
    wanted = [key for key in keys if key not in paths] or paths
    known = transaction.aliased(keys)
    if new := [identifier("a workspace key", key, 5000) for key in wanted if key not in known]:
        transaction.point_aliases(project_id, new)
    if outgrown := [key for key in paths if key not in wanted and known.get(key) == project_id]:
        transaction.drop_aliases(outgrown)


def _aliases(ref: ProjectRef) -> list[str]:
    """What to look the project up by, best first."""
    if ref.name:
        name = _checked_name(ref.name)
        return [f"id:{name}", _name_alias(name)]
    limits.check_length("workspace.keys", len(ref.workspace_keys), limits.LABELS, "entries")
    keys = [label("a workspace key", key, 5000) for key in ref.workspace_keys]
    if not all(key.startswith(_KEY_SORTS) for key in keys) or (ref.workspace_name and not keys):
        raise InvalidInputError(f"a workspace needs keys that start with one of: {' '.join(_KEY_SORTS)}")
    return [key for sort in _KEY_SORTS for key in dict.fromkeys(keys) if key.startswith(sort)]


def existing(reader: Reader, principal: Principal, project: str) -> str:
    project_id = find(reader, ProjectRef(_checked_name(project)))
    if not project_id or not principal.reaches(project_id):
        raise unknown(project)
    return project_id


def unknown(project: str) -> NotFoundError:
    return NotFoundError(f"no project is called {quoted(project)}")


def _checked_name(name: str) -> str:
    if not (name := label("the project's name", name)):
        raise InvalidInputError("the project's name is empty")
    return name


def _name_alias(name: str) -> str:
    return f"name:{fold(name)}"


def _unused(name: str, is_taken: Callable[[str], bool]) -> str:
    options = itertools.chain([name], (f"{name}-{number}" for number in itertools.count(2)))
    return next(option for option in options if not is_taken(option))
