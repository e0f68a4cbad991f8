"""An OpenAI-compatible server on loopback that has a fixed answer for each job, and keeps each request."""

import json
import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any


class ScriptedModel(ThreadingHTTPServer):
    request_queue_size = 1024

    def __init__(self, answers: Mapping[str, object], seconds: float) -> None:
        super().__init__(("127.0.0.1", 0), _Completion)
        self.answers, self.seconds = answers, seconds
        self.url = f"http://127.0.0.1:{self.server_port}/"
        self.requests: list[dict[str, Any]] = []

    @property
    def environment(self) -> dict[str, str]:
        """The settings that make Warrant use it."""
        return {"WARRANT_MODEL": "scripted", "OPENAI_BASE_URL": f"{self.url}v1"}


class _Completion(BaseHTTPRequestHandler):
    server: ScriptedModel

    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(request)
        job = request.get("response_format", {}).get("json_schema", {}).get("name")
        time.sleep(self.server.seconds)
        message = {"role": "assistant", "content": json.dumps(self.server.answers.get(job, {}))}
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps({"choices": [{"message": message, "finish_reason": "stop"}]}).encode())

    def log_message(self, *_: object) -> None:
        pass


@contextmanager
def scripted_model(answers: Mapping[str, object], seconds: float = 0) -> Iterator[ScriptedModel]:
    """`answers` are by the name of the request's schema. Any other request gets an empty object."""
    with ScriptedModel(answers, seconds) as model:
        threading.Thread(target=model.serve_forever, daemon=True).start()
        try:
            yield model
        finally:
            model.shutdown()
