"""A real Warrant on loopback, set up by its own commands, and a small client for its API."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar

import httpx2

from bench.clock import SHIFT

Json = dict[str, Any]
Found = TypeVar("Found")

EXAMPLES = ("example:retail", "example:leads")
USERS = {"sam": "support", "kim": "support", "lee": "supervisor", "eve": "engineer"}
PASSWORD = "a password for loopback only"
CHANNEL = "channel"

_ROOT = Path(__file__).resolve().parent.parent
_SETTINGS = ("WARRANT_", "OPENAI_", "CELERY_", "DATABASE_URL", "DJANGO_")


class Client:
    """An API client for one key. `request` returns any response; the other methods raise on an error."""

    def __init__(self, url: str, key: str) -> None:
        headers = {"Authorization": f"Bearer {key}"}
        limits = httpx2.Limits(max_connections=None, max_keepalive_connections=20)
        self._http = httpx2.Client(
            base_url=f"{url}api/v1/", headers=headers, timeout=90, limits=limits, trust_env=False
        )

    def request(
        self, method: str, path: str, body: Json | None = None, key: str | None = None, **query: str | float
    ) -> httpx2.Response:
        headers = {"Idempotency-Key": key} if key else {}
        return self._http.request(method, path, json=body, headers=headers, params=query or None)

    def get(self, path: str, **query: str | float) -> Json:
        return _json(self.request("GET", path, None, None, **query))

    def post(self, path: str, body: Json, key: str | None = None, **query: str | float) -> Json:
        return _json(self.request("POST", path, body, key, **query))

    def all(self, path: str, **query: str | float) -> list[Json]:
        page = self.get(path, **query)
        results: list[Json] = page["results"]
        while page["next"]:
            page = self.get(f"{path}?{httpx2.URL(page['next']).query.decode()}")
            results += page["results"]
        return results

    def start(self, playbook: str = "retail") -> str:
        return str(self.post("conversations/", {"playbook": playbook})["id"])

    def say(self, conversation: str, *texts: str) -> str:
        """Send each message and wait for its turn. Returns the reply to the last."""
        answers = [self.post(f"conversations/{conversation}/messages/", {"text": t}, wait=30) for t in texts]
        return " ".join(reply["text"] for reply in answers[-1]["replies"])

    def messages(self, conversation: str) -> list[Json]:
        return self.all(f"conversations/{conversation}/messages/")

    def approvals(self, conversation: str, status: str = "pending") -> list[Json]:
        return self.all("approvals/", conversation=conversation, status=status)

    def approve(self, approval: str) -> str:
        return str(self.post(f"approvals/{approval}/decision/", {"decision": "approve"}, wait=60)["status"])

    def close(self) -> None:
        self._http.close()


class Deployment:
    """One installation. Every process that it starts writes its log to `log`."""

    def __init__(self, folder: Path, environment: Mapping[str, str]) -> None:
        inherited = {name: value for name, value in os.environ.items() if not name.startswith(_SETTINGS)}
        # Scripted customers have no mailbox, and the public policies ask only for a typed identity.
        own = {"WARRANT_HOME": str(folder / "home"), "WARRANT_TYPED_IDENTITY": "trust"}
        own["WARRANT_ENCODER"] = os.environ.get("WARRANT_ENCODER", "")
        self.environment = inherited | own | dict(environment)
        # Without bytecode each start compiles Django afresh, which takes seconds.
        if self.environment.pop("PYTHONDONTWRITEBYTECODE", None):
            self.environment["PYTHONPYCACHEPREFIX"] = str(_ROOT / ".venv" / ".bytecode")
        self.log = folder / "warrant.log"
        self.url = ""  # of the first server, with a closing slash
        self.keys: dict[str, str] = {}  # by user, and CHANNEL
        self.servers: dict[str, subprocess.Popen[str]] = {}  # by URL
        self._processes: list[subprocess.Popen[str]] = []
        self._clients: list[Client] = []

    def run(self, *arguments: str, stdin: str = "", check: bool = True) -> subprocess.CompletedProcess[str]:
        """Run a `warrant` command to its end."""
        return self.run_all([arguments], stdin, check)

    def run_all(
        self, commands: list[Sequence[str]], stdin: str = "", check: bool = True
    ) -> subprocess.CompletedProcess[str]:
        """Run `warrant` commands one after another, in one process."""
        done = subprocess.run(
            _warrant(commands), cwd=_ROOT, env=self.environment, input=stdin, capture_output=True, text=True
        )
        if check and done.returncode:
            raise RuntimeError(f"One of {commands} failed:\n{done.stderr}")
        return done

    def start(self, *arguments: str) -> subprocess.Popen[str]:
        """Start a `warrant` command that keeps running."""
        with self.log.open("a") as log:
            process = subprocess.Popen(
                _warrant([arguments]),
                cwd=_ROOT,
                env=self.environment,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=log,
                text=True,
            )
        self._processes.append(process)
        return process

    def wait_until_ready(self, process: subprocess.Popen[str]) -> str:
        """Wait for the line that `serve` and `worker` print once they are ready."""
        assert process.stdout
        if line := process.stdout.readline():
            return str(line).strip()
        raise RuntimeError(f"Warrant did not start:\n{self.log.read_text()[-4000:]}")

    def serve(self, port: int = 0) -> str:
        process = self.start("serve", "--port", str(port))
        url = self.wait_until_ready(process).split()[-1]
        self.servers[url], self.url = process, self.url or url
        return url

    def work(self) -> subprocess.Popen[str]:
        process = self.start("worker")
        self.wait_until_ready(process)
        return process

    def client(self, user: str = CHANNEL, url: str | None = None) -> Client:
        self._clients.append(client := Client(url or self.url, self.keys[user]))
        return client

    @contextmanager
    def signed_in(self, user: str, url: str | None = None) -> Iterator[httpx2.Client]:
        """The console, as a browser without scripts sees it."""
        with httpx2.Client(base_url=url or self.url, timeout=90, trust_env=False) as browser:
            token = browser.get("sign-in/").cookies["warrant_csrf"]
            form = {"username": user, "password": PASSWORD, "csrfmiddlewaretoken": token}
            if not browser.post("sign-in/", data=form).is_redirect:
                raise RuntimeError(f"{user} could not sign in.")
            yield browser

    def prepare(self, playbooks: Sequence[str | Path], users: Mapping[str, str]) -> None:
        commands: list[Sequence[str]] = [("migrate",)]
        commands += [("playbook", "load", str(playbook)) for playbook in playbooks]
        commands += [("add_user", name, "--role", role) for name, role in users.items()]
        commands += [("add_key", name, "--user", name) for name in users] + [("add_key", CHANNEL)]
        printed = self.run_all(commands, f"{PASSWORD}\n" * len(users)).stdout.splitlines()
        self.keys = dict(zip((*users, CHANNEL), printed[-len(users) - 1 :], strict=True))

    def close(self) -> None:
        for client in self._clients:
            client.close()
        for process in self._processes:
            process.terminate()
        for process in self._processes:
            with process:
                with suppress(subprocess.TimeoutExpired):
                    process.wait(15)
                process.kill()


@contextmanager
def deployment(
    environment: Mapping[str, str] | None = None,
    playbooks: Sequence[str | Path] = EXAMPLES,
    users: Mapping[str, str] = USERS,
) -> Iterator[Deployment]:
    """Set Warrant up in a throwaway home and serve it. The caller's own Warrant settings do not reach it."""
    with tempfile.TemporaryDirectory(prefix="warrant-") as folder:
        site = Deployment(Path(folder), environment or {})
        try:
            site.prepare(playbooks, users)
            site.serve()
            yield site
        finally:
            site.close()


def eventually(check: Callable[[], Found | None], what: str, seconds: float = 60) -> Found:
    """Poll until `check` returns something true."""
    deadline = time.monotonic() + seconds
    while not (found := check()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"Waited {seconds:g} seconds for {what}.")
        time.sleep(0.1)
    return found


def _warrant(commands: list[Sequence[str]]) -> list[str]:
    """Several commands share one interpreter, because starting it is most of their cost."""
    script = f"import sys, console.site.cli\nfor sys.argv[1:] in {commands!r}: console.site.cli.main()"
    clock = f"import os\nif {SHIFT!r} in os.environ: import bench.clock; bench.clock.shift()\n"
    return [sys.executable, "-c", clock + script]


def _json(response: httpx2.Response) -> Json:
    if not response.is_success:
        raise RuntimeError(f"{response.request.url.path} answered {response.status_code}: {response.text}")
    body: Json = response.json()
    return body
