"""Works out which project a folder belongs to."""

import os
import re
import subprocess
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from reverie_base.home import write_private

_COMMITS_PER_WALK = 10_000
_COMMITS_WORTH_A_BOOKMARK = 1_000
_REMOTE_URL = r"(?!file:)[a-z][a-z+]*://(?:.*@)?([^/:@]+)(?::\d*)?/([^?#]+).*"
_REMOTE_SCP = r"(?:[^/:]+@)?([^/:\\@]{2,}):(?!//)([^@]+)"
# Git sets these for its own hooks, where they would override the folder that we ask about.
_GIT_OVERRIDES = ("GIT_DIR", "GIT_COMMON_DIR", "GIT_WORK_TREE")


class Workspace(NamedTuple):
    """A name for the project if it is new, and the keys that identify it, strongest first."""

    name: str
    keys: list[str]


def find_workspace(folder: str | os.PathLike[str]) -> Workspace:
    """Describes the git repository around `folder`, or else the folder itself."""
    root = Path(folder).expanduser().resolve()
    keys = []
    if repository := _find_repository(root):
        root, git_dir = repository
        if commit := _root_commit(git_dir):
            keys.append(f"commit:{commit}")
        if remote := _remote(git_dir):
            keys.append(f"remote:{remote}")
    return Workspace(root.name or "root", [*keys, f"path:{os.path.normcase(root)}"])


def normalise_remote(url: str) -> str | None:
    """Spells a remote as host/path, without credentials. A local path is no remote."""
    folded = url.strip().lower()
    parts = re.fullmatch(_REMOTE_URL, folded) or re.fullmatch(_REMOTE_SCP, folded)
    return f"{parts[1]}/{parts[2].strip('/').removesuffix('.git')}" if parts else None


def _find_repository(folder: Path) -> tuple[Path, Path] | None:
    """The main worktree, and the git folder that all worktrees share."""
    if not any(os.path.lexists(parent / ".git") for parent in (folder, *folder.parents)):
        return None
    places = _git(folder, "rev-parse", "--show-toplevel", "--git-dir", "--git-common-dir")
    if len(places) != 3:
        return None
    worktree, own, shared = ((folder / place).resolve() for place in places)
    if own != shared:
        worktree = shared.parent if shared.name == ".git" else shared
    return worktree, shared


def _root_commit(git_dir: Path) -> str | None:
    """The first commit, unless the clone is shallow or the walk has further to go.

    A long history is walked a stretch at a time, each call going on from a bookmark. The bookmark lives
    in the git folder so that it moves, and goes away, with the repository.
    """
    if (git_dir / "shallow").exists():
        return None
    bookmark = git_dir / "reverie-root"
    walked = []
    with suppress(OSError, ValueError):
        walked = _walk(git_dir, bytes.fromhex(bookmark.read_text("ascii")).hex())
    resumed = len(walked) > 1
    walked = walked or _walk(git_dir, "HEAD")
    if not walked:
        return None
    oldest, *parents = walked[-1].split()
    if resumed or len(walked) > _COMMITS_WORTH_A_BOOKMARK:
        with suppress(OSError):
            write_private(bookmark, oldest)
    return None if parents else oldest


def _walk(git_dir: Path, start: str) -> list[str]:
    limit = f"--max-count={_COMMITS_PER_WALK}"
    return _git(git_dir, "--git-dir=.", "rev-list", "--first-parent", "--parents", limit, start, "--")


def _remote(git_dir: Path) -> str | None:
    lines = _git(git_dir, "config", "--file", "config", "--get-regexp", r"^remote\..*\.url$")
    urls = dict(line.split(" ", 1) for line in lines if " " in line)
    return normalise_remote(urls.get("remote.origin.url") or next(iter(urls.values()), ""))


def _git(folder: Path, *arguments: str) -> list[str]:
    """The lines that git prints; none if it fails or is not installed."""
    try:
        result = subprocess.run(
            ["git", "--no-replace-objects", *arguments],
            cwd=folder,
            env={name: value for name, value in os.environ.items() if name not in _GIT_OVERRIDES},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            check=True,
        )
    except (OSError, subprocess.CalledProcessError):
        return []
    return os.fsdecode(result.stdout).splitlines()
