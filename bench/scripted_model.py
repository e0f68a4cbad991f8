"""An OpenAI-compatible server on loopback that always gives the same answer, and keeps each request."""

import json
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any


class ScriptedModel(ThreadingHTTPServer):
    request_queue_size = 1024

    def __init__(self, answer: object, seconds: float) -> None:
        super().__init__(("127.0.0.1", 0), _Completion)
        self.answer, self.seconds = answer, seconds
        self.requests: list[dict[str, Any]] = []

    @property
    def environment(self) -> dict[str, str]:
        """The settings that make Warrant use it."""
        return {"WARRANT_MODEL": "scripted", "OPENAI_BASE_URL": f"http://127.0.0.1:{self.server_port}/v1"}


class _Completion(BaseHTTPRequestHandler):
    server: ScriptedModel

    def do_POST(self) -> None:
        self.server.requests.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        time.sleep(self.server.seconds)
        message = {"role": "assistant", "content": json.dumps(self.server.answer)}
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps({"choices": [{"message": message, "finish_reason": "stop"}]}).encode())

    def log_message(self, *_: object) -> None:
        pass


@contextmanager
def scripted_model(answer: object, seconds: float = 0) -> Iterator[ScriptedModel]:
    with ScriptedModel(answer, seconds) as model:
        threading.Thread(target=model.serve_forever, daemon=True).start()
        yield model
        model.shutdown()
