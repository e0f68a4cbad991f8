"""An OpenAI-compatible server on loopback that answers from a script.

    with ScriptedServer(in_turn(Reply(status=429), {"found": []})) as server:
        models = from_environment(server.environment)

A script is any function from a `Request` to a `Reply`, or to the content of one.
"""

import json
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass(frozen=True)
class Request:
    path: str
    headers: dict
    body: dict

    @property
    def format(self):
        return self.body["response_format"]["type"]

    @property
    def schema(self):
        return self.body["response_format"]["json_schema"]["schema"]

    @property
    def job(self):
        """`extraction`, `wording`, `generation` or `judgement`."""
        return self.body["response_format"]["json_schema"]["name"]

    @property
    def question(self):
        return self.body["messages"][-1]["content"]

    @property
    def text(self):
        """Everything that was sent."""
        return json.dumps(self.body, ensure_ascii=False)


@dataclass(frozen=True)
class Reply:
    content: object = None  # the model's words; a dict is written out as JSON
    status: int = 200
    finish_reason: str = "stop"
    refusal: str | None = None
    body: bytes | None = None  # in place of a well-formed response
    headers: dict = field(default_factory=dict)
    delay: float = 0  # seconds before the first byte
    drip: float = 0  # seconds between the body's bytes
    hang_up: bool = False  # halfway through the body

    def encode(self):
        if self.body is not None:
            return self.body
        if self.status != 200:
            return json.dumps({"error": {"message": self.content or "Scripted failure"}}).encode()
        content = json.dumps(self.content) if isinstance(self.content, dict) else self.content
        message = {"role": "assistant", "content": content, "refusal": self.refusal}
        choice = {"index": 0, "message": message, "finish_reason": self.finish_reason}
        usage = {"prompt_tokens": 120, "completion_tokens": 15, "total_tokens": 135}
        return json.dumps({"object": "chat.completion", "choices": [choice], "usage": usage}).encode()


def in_turn(*replies):
    """A script that gives these replies in order, and then the last one for ever."""
    waiting = list(replies)
    return lambda request: waiting.pop(0) if len(waiting) > 1 else waiting[0]


def found(*findings):
    """An extraction's answer, from (quote, label) or (quote, label, value)."""
    return {"found": [{"quote": q, "label": label, "value": "".join(v)} for q, label, *v in findings]}


def worded(request, text="", phrasing=1, courtesy=0):
    """An answer that fits a wording request: `text` for each free part, `phrasing` for each chosen one."""
    answer = {
        name: text if shape["type"] == "string" else phrasing
        for name, shape in request.schema["properties"].items()
    }
    return answer | ({"courtesy": courtesy} if "courtesy" in answer else {})


def verdict(name="good", why="It does what the goal asks."):
    """A judgement's answer."""
    return {"why": why, "verdict": name}


class ScriptedServer:
    def __init__(self, script):
        self.script = script
        self.requests = []
        self.closing = threading.Event()
        self._http = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._http.scripted = self
        self.url = f"http://127.0.0.1:{self._http.server_port}/v1"
        self.environment = {"WARRANT_MODEL": "scripted", "OPENAI_BASE_URL": self.url, "OPENAI_API_KEY": ""}

    def __enter__(self):
        threading.Thread(target=self._http.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self._http.shutdown()
        self._http.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server = self.server.scripted
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        request = Request(self.path, {name.lower(): value for name, value in self.headers.items()}, body)
        server.requests.append(request)
        reply = server.script(request)
        with suppress(ConnectionError):
            self._send(reply if isinstance(reply, Reply) else Reply(reply), server.closing)

    def _send(self, reply, closing):
        if closing.wait(reply.delay):
            return
        body = reply.encode()
        self.send_response(reply.status)
        headers = {"Content-Type": "application/json", "Content-Length": str(len(body)), **reply.headers}
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        if not reply.drip:
            self.wfile.write(body[: len(body) // 2] if reply.hang_up else body)
            return
        for byte in body:
            self.wfile.write(bytes([byte]))
            if closing.wait(reply.drip):
                return

    def log_message(self, *_):
        pass
