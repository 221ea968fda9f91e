"""How values are laid out in columns."""

import hashlib
import json
import zlib
from typing import Any

from reverie_server.domain.memory import Content

_decode = json.JSONDecoder().decode


def digest(text: str) -> str:
    """Stands in for a caller's id, which may itself be words."""
    return hashlib.blake2b(text.encode(), digest_size=16).hexdigest()


def sealed(data: bytes) -> dict[str, Any]:
    """The columns of a blob. SQLite does not notice damage inside a value."""
    return {"data": data, "checksum": zlib.crc32(data)}


def intact(data: object, checksum: int) -> bool:
    return isinstance(data, bytes) and zlib.crc32(data) == checksum


def pack_content(content: Content) -> bytes:
    fields = {name: value for name in Content.__slots__ if (value := getattr(content, name))}
    return json.dumps(fields, ensure_ascii=False, separators=(",", ":")).encode()


def unpack_content(data: bytes, checksum: int) -> Content:
    """One damaged text must not fail every list and recall that meets it."""
    if not intact(data, checksum):
        return Content("[This memory's text is damaged. `reverie check` says more.]")
    fields = _decode(data.decode())
    if "tags" in fields:
        fields["tags"] = tuple(fields["tags"])
    return Content(**fields)
