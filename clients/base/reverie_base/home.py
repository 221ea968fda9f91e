"""The home folder and the files in it."""

import json
import os
from pathlib import Path


class Home:
    """Where one store, its settings and its tokens live."""

    def __init__(self, path: str | os.PathLike[str] | None = None) -> None:
        self.path = Path(path or os.environ.get("REVERIE_HOME") or "~/.reverie").expanduser().absolute()
        self.config = self.path / "config.toml"
        self.database = self.path / "reverie.db"
        self.policy = self.path / "policy.toml"
        self.lock = self.path / "service.lock"
        self.log = self.path / "service.log"
        self.announcement = self.path / "service.json"

    def create(self) -> None:
        # On Windows, Python 3.11.10 and later turn this mode into a private access list.
        self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.path.chmod(0o700)

    def token_file(self, role: str) -> Path:
        return self.path / f"{role}.token"

    def token(self, role: str) -> str:
        return self.token_file(role).read_text("utf-8-sig").strip()

    def draft_prefix(self, memory_id: str) -> str:
        """How the name of a file begins, in which a memory is being edited."""
        return f"draft-{memory_id}-"

    def remove_drafts(self, memory_ids: list[str]) -> None:
        prefixes = tuple(map(self.draft_prefix, memory_ids))
        # An editor's swap and backup files go too.
        for path in self.path.glob("*draft-*"):
            if path.name.lstrip(".#").startswith(prefixes):
                path.unlink(missing_ok=True)

    def announce(self, address: str, http_url: str) -> None:
        write_private(
            self.announcement, json.dumps({"address": address, "http_url": http_url, "pid": os.getpid()})
        )

    def announced_address(self) -> str | None:
        """Where the service said it listens. A killed service leaves this behind: check the lock too."""
        try:
            return str(json.loads(self.announcement.read_bytes())["address"])
        except (FileNotFoundError, ValueError):
            return None


def write_private(path: Path, text: str) -> None:
    """Replaces a file whole, readable by its owner alone."""
    draft = path.with_name(f"{path.name}.{os.getpid()}.tmp")
    try:
        with open(draft, "wb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            file.write(text.encode())
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
