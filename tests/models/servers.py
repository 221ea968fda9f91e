"""Loopback stand-ins for the model hub and for an embeddings provider."""

import hashlib
import json
import threading
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np


@contextmanager
def serving(handler, **state):
    """Yields the server, with `url` and the given state as attributes."""
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        vars(server).update(state, url=f"http://127.0.0.1:{server.server_port}", requests=[])
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


class _Handler(BaseHTTPRequestHandler):
    def reply(self, status, body=b"", headers=None):
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **(headers or {})}.items():
            self.send_header(name, str(value))
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(body)

    def log_message(self, *_):
        pass


class Hub(_Handler):
    """Serves the folders under `root` as OWNER/NAME, and the weights after `weights_delay` seconds."""

    def do_GET(self):
        self.server.requests.append((self.command, self.path, self.headers))
        model, _, versioned_name = self.path.lstrip("/").partition("/resolve/")
        file = self.server.root / model / versioned_name.partition("/")[2]
        if not (self.server.root / model).is_dir():
            return self.reply(401, headers={"X-Error-Code": "RepoNotFound"})
        if not file.is_file():
            return self.reply(404, headers={"X-Error-Code": "EntryNotFound"})
        if self.command == "GET" and file.suffix == ".safetensors":
            time.sleep(self.server.weights_delay)
        body = file.read_bytes()
        return self.reply(200, body, {"X-Repo-Commit": "a" * 40, "ETag": hashlib.sha256(body).hexdigest()})

    do_HEAD = do_GET


class Provider(_Handler):
    """OpenAI's embeddings route. `distort` edits the list of vectors; `status` other than 200 fails."""

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append((request["input"], self.headers["Authorization"]))
        vectors = self.server.distort([letter_counts(text).tolist() for text in request["input"]])
        items = [{"object": "embedding", "index": i, "embedding": vector} for i, vector in enumerate(vectors)]
        usage = {"prompt_tokens": 1, "total_tokens": 1}
        body = {"object": "list", "model": request["model"], "data": items[::-1], "usage": usage}
        if self.server.status != 200:
            body = {"error": {"message": f"Incorrect key: {self.headers['Authorization']}"}}
        self.reply(self.server.status, json.dumps(body).encode(), {"Content-Type": "application/json"})


def letter_counts(text):
    return np.bincount([ord(character) % 16 for character in text], minlength=16).astype(float)
