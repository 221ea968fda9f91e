"""Generates the Python stubs from proto/. With --check, fails if the committed ones are stale."""

import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
COMMITTED = ROOT / "clients" / "python"


def generate(target: Path) -> None:
    protos = sorted(str(path) for path in (ROOT / "proto").rglob("*.proto"))
    outputs = [f"--{plugin}_out={target}" for plugin in ("python", "grpc_python", "mypy", "mypy_grpc")]
    plugins = [
        f"--plugin={name}={Path(sys.executable).with_name(name)}"
        for name in ("protoc-gen-mypy", "protoc-gen-mypy_grpc")
    ]
    protoc = [sys.executable, "-m", "grpc_tools.protoc", f"-I{ROOT / 'proto'}"]
    subprocess.run([*protoc, *plugins, *outputs, *protos], check=True)


def stubs(root: Path) -> dict[str, bytes]:
    return {path.name: path.read_bytes() for path in (root / "reverie" / "v1").glob("*_pb2*")}


if __name__ == "__main__":
    if "--check" not in sys.argv:
        generate(COMMITTED)
    else:
        with tempfile.TemporaryDirectory() as folder:
            generate(Path(folder))
            if stubs(Path(folder)) != stubs(COMMITTED):
                sys.exit("The generated code is stale: run scripts/generate.py.")
