import http.client
import json
import socket
import time
from urllib.parse import urlsplit

import pytest

from bench.deployment import Deployment

pytestmark = pytest.mark.processes


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    site = Deployment(tmp_path_factory.mktemp("site"), {})
    site.run("migrate")
    return site.environment["WARRANT_HOME"]


@pytest.fixture
def server(start):
    process = start("serve", "--port", "0")
    announcement = process.stdout.readline()
    assert announcement, process.stderr.read()
    url = urlsplit(announcement.split()[-1])
    assert url.hostname == "127.0.0.1"
    process.port = url.port
    return process


def connect(server):
    return http.client.HTTPConnection("127.0.0.1", server.port, timeout=30)


def ask(server, method, path, body=None, headers=()):
    connection = connect(server)
    connection.request(method, path, body, dict(headers))
    answer = connection.getresponse()
    body = answer.read()
    connection.close()
    return answer.status, body


def wait_until_closed(port):
    for _ in range(300):
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)):
                return
        time.sleep(0.1)
    pytest.fail("The port is still served.")


def test_it_serves_pages_and_files_and_keeps_its_port_to_itself(server, warrant):
    assert ask(server, "GET", "/readyz") == (200, b'{"status": "ok"}')
    assert ask(server, "GET", "/sign-in/")[0] == 200
    assert ask(server, "GET", "/static/console/base.css")[0] == 200

    status, problem = ask(server, "POST", "/api/v1/conversations/", iter([b"x" * 33_000] * 2))
    assert status == 413
    assert "64 kB" in json.loads(problem)["detail"]

    # A route that takes more than the site's limit is held to its own, and never given half a body.
    assert ask(server, "POST", "/drafts/", iter([b"x" * 100_000] * 26))[0] == 413

    for odd in ("a*=bogus''%41", "charset=hex", "charset=idna"):
        headers = {"Content-Type": f"application/json; {odd}"}
        assert ask(server, "GET", "/api/v1/approvals/?status=%ff", headers=headers)[0] == 401

    second = warrant("serve", "--port", str(server.port))
    assert second.returncode == 1
    assert f"Port {server.port} is already in use" in second.stderr


def test_sigterm_lets_a_request_finish(server):
    def slow_body():
        yield b"{"
        assert ask(server, "GET", "/healthz")[0] == 200
        server.terminate()
        time.sleep(1)
        yield b"}"

    assert ask(server, "POST", "/api/v1/unknown/", slow_body())[0] == 404
    assert server.wait(30) == 0


def test_killing_the_command_leaves_nothing_serving(server):
    server.kill()
    wait_until_closed(server.port)
