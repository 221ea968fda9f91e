"""The caller's side of the compiler process."""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from reverie_models.interface import ModelError, Progress

_CHILD_ENVIRONMENT = {
    "HF_HUB_DISABLE_TELEMETRY": "1",
    # Plain HTTP works with every mirror and leaves no second copy in a chunk cache.
    "HF_HUB_DISABLE_XET": "1",
}
_NO_CONSOLE_WINDOW = getattr(subprocess, "CREATE_NO_WINDOW", 0)


def compile_in_child(spec: str, download: Path, compiled: Path, progress: Progress | None) -> None:
    """Fill the folder `compiled`, using the folder `download` for the hub's files."""
    # -P: modules in the current folder, which may be anyone's repository, must not be imported.
    command = [sys.executable, "-P", "-m", "reverie_models.compiler", spec, str(download), str(compiled)]
    with (
        tempfile.TemporaryFile() as log,
        subprocess.Popen(
            command,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=log,
            env=os.environ | _CHILD_ENVIRONMENT,
            creationflags=_NO_CONSOLE_WINDOW,
        ) as child,
    ):
        try:
            _follow(child, progress)
        finally:
            child.kill()
        if child.returncode:
            log.seek(0)
            lines = log.read().decode(errors="replace").strip().splitlines()
            cause = lines[-1] if lines else f"exit status {child.returncode}"
            raise ModelError(
                f"Compiling {spec} failed ({cause}); check its files and the free memory and disk."
            )


def _follow(child: subprocess.Popen[bytes], progress: Progress | None) -> None:
    shown = (0, 0)
    for line in child.stdout or ():
        if not line.startswith(b'{"done"'):  # a library's or a site hook's chatter
            continue
        report = json.loads(line)
        if report["error"]:
            raise ModelError(report["error"])
        if progress and (report["done"], report["total"]) != shown:
            shown = (report["done"], report["total"])
            progress(*shown)
    child.wait()
