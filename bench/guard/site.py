"""Warrant's API in this process, with the airline behind it and each job run as soon as it is due."""

import sqlite3
import time
from collections import deque
from datetime import datetime, timedelta
from typing import Any

from django.db import connection
from rest_framework.test import APIClient

from bench.data_files import Json
from console.demo.examples import example_source
from console.models import Key, User
from console.site.wiring import worker_on
from turns.adapters.tools import HttpTools
from turns.core.playbook.loader import parse_playbook
from turns.pipeline.ports import Ports, site_ports
from turns.store import playbooks

_APPROVERS = ("sam", "kim")


class Client:
    def __init__(self, key: tuple[Key, str]) -> None:
        self._http = APIClient(headers={"Authorization": f"Bearer {key[1]}", "Host": "localhost"})
        self.milliseconds = 0.0  # of the last post. The back end runs in other threads, and is left out.

    def get(self, path: str) -> Json:
        return self._json("GET", path, self._http.get(f"/api/v1/{path}"))

    def post(self, path: str, body: Json) -> Json:
        start = time.thread_time()
        answer = self._http.post(f"/api/v1/{path}", body, format="json")
        self.milliseconds = (time.thread_time() - start) * 1000
        return self._json("POST", path, answer)

    @staticmethod
    def _json(method: str, path: str, answer: Any) -> Json:
        if answer.status_code not in (200, 201):
            raise RuntimeError(
                f"{method} {path} answered {answer.status_code}: {answer.content.decode()[:500]}"
            )
        return dict(answer.json())


class Site:
    def __init__(self, airline_url: str, now: datetime) -> None:
        self.now = now
        self.tools = HttpTools({"WARRANT_CONNECTION_AIRLINE_URL": airline_url})
        self._due: deque[str] = deque()
        ports = Ports(tools=self.tools, wake=self._wake, now=lambda: self.now)
        self._worker = worker_on(ports)
        site_ports.provider = lambda: ports
        source = example_source("airline")
        playbooks.activate(parse_playbook(source), source)
        self.channel = Client(Key.objects.issue("channel", vouches=True))
        self.agent = Client(Key.objects.issue("agent", agent=True))
        users = (User.objects.create_user(name, role="supervisor") for name in _APPROVERS)
        self.staff = [Client(Key.objects.issue(user.username, user)) for user in users]
        self._empty = sqlite3.connect(":memory:")
        connection.connection.backup(self._empty)

    def reset(self, now: datetime) -> None:
        """Forget earlier replays, whose writes would count against the same customer's next."""
        connection.ensure_connection()
        self._empty.backup(connection.connection)
        self.now = now

    def tick(self) -> None:
        """Enough time for a step to stay within the rate limit."""
        self.now += timedelta(seconds=3)

    def _wake(self, key: str) -> None:
        """A job that another wakes waits until that one is done."""
        self._due.append(key)
        if len(self._due) > 1:
            return
        while self._due:
            self._worker.run(self._due[0])
            self._due.popleft()
