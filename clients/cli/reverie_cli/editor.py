"""Lets a person change a text in their own editor."""

import os
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from reverie_base.home import Home
from reverie_cli.arguments import decode_text
from reverie_cli.terminal import CommandError, has_terminal, warn


@contextmanager
def edited(memory_id: str, text: str) -> Iterator[str]:
    """Yields the text as the editor left it. If saving it fails, the draft stays on disk."""
    command = _editor()
    original = f"{text}\n".encode()
    descriptor, name = tempfile.mkstemp(prefix=Home().draft_prefix(memory_id), suffix=".md", dir=Home().path)
    os.close(descriptor)
    draft = Path(name)
    draft.write_bytes(original)
    try:
        if code := subprocess.run([*command, name], check=False).returncode:
            raise CommandError(f"the editor exited with code {code}; nothing was changed")
        result = draft.read_bytes()
        yield text if result == original else decode_text(result, "the draft")
    except BaseException:
        if draft.read_bytes() == original:
            draft.unlink()
        else:
            warn(f"your draft is kept in {draft}")
        raise
    draft.unlink(missing_ok=True)


def _editor() -> list[str]:
    windows = sys.platform == "win32"
    line = os.environ.get("VISUAL", "").strip() or os.environ.get("EDITOR", "").strip()
    if not line and not has_terminal():
        raise CommandError("nothing to change: give --text or another field, or set EDITOR")
    try:
        words = shlex.split(line or ("notepad" if windows else "vi"), posix=not windows)
    except ValueError as error:
        raise CommandError(f"cannot read the editor's command {line!r}: {error}") from None
    return [word.strip('"') for word in words]
