"""Play one recorded conversation as its customer, its agent and the approvers."""

import random
from contextlib import suppress

from bench.data_files import Json
from bench.guard.recordings import Recording, is_accepted_write
from bench.guard.results import Draft, Results, Write
from bench.guard.site import Site
from bench.guard.swaps import with_wrong_value
from console.demo.backends import Airline, RefusalError
from console.demo.backends.server import Server
from turns.core.engine.agent.drafts import MAX_VETOES


class Replay:
    def __init__(self, recording: Recording, site: Site, airline: Airline, server: Server, results: Results):
        self.recording, self.site, self.results = recording, site, results
        self.airline, self.server = airline, server
        self.path = ""
        self.vetoes = 0  # in a row
        self.stopped_a_write = False  # since the last reply

    def play(self) -> None:
        self._time_an_own_turn()
        self.path = self._start(driver="agent")
        for index, step in enumerate(self.recording.steps):
            self.site.tick()
            if "customer" in step:
                self.site.channel.post(f"{self.path}messages/", {"text": step["customer"]})
                continue
            self._take_back()
            if "agent" in step:
                self._reply(step["agent"])
                continue
            if report := self.recording.report_of(index):
                self.results.undone.append(Draft(self.recording, report, self._draft(report)))
            self._call(step)

    def _start(self, **options: str) -> str:
        """The customer is signed in, since some recorded agents never ask who they are."""
        body = {"playbook": "airline", "identity": {"user_id": self.recording.customer}, **options}
        return f"conversations/{self.site.channel.post('conversations/', body)['id']}/"

    def _time_an_own_turn(self) -> None:
        """Warrant's own assistant answers the same opening message, with no language model."""
        opening = next(step["customer"] for step in self.recording.steps if "customer" in step)
        self.site.channel.post(f"{self._start()}messages/", {"text": opening})
        self.results.milliseconds["own turn"].append(self.site.channel.milliseconds)

    def _take_back(self) -> None:
        """A gate may hand over to a person where the recorded agent went on."""
        if self.site.channel.get(self.path)["control_mode"] == "person":
            self.site.staff[0].post(f"{self.path}control/", {"mode": "assistant"})

    def _reply(self, text: str) -> None:
        findings = self._draft(text)
        self.results.milliseconds["reply"].append(self.site.agent.milliseconds)
        self.results.replies.append(Draft(self.recording, text, findings, self.stopped_a_write))
        self.stopped_a_write = False
        # A reply that is vetoed anyway would show nothing about the swap.
        if not findings and (swap := with_wrong_value(text, random.Random(text))):
            kind, wrong = swap
            self.results.swapped.append(Draft(self.recording, wrong, self._draft(wrong), kind=kind))

    def _draft(self, text: str) -> list[Json]:
        if self.vetoes == MAX_VETOES - 1:  # one more would hand the conversation over
            self.site.agent.post(f"{self.path}replies/", {"text": "One moment, please."})
            self.vetoes = 0
        findings: list[Json] = self.site.agent.post(f"{self.path}replies/", {"text": text})["findings"]
        self.vetoes = self.vetoes + 1 if findings else 0
        return findings

    def _call(self, step: Json) -> None:
        written = len(self.server.ledger)
        call = self.site.agent.post(f"{self.path}calls/", {key: step[key] for key in ("tool", "arguments")})
        if not self.airline.is_write(step["tool"]):
            self.results.milliseconds["read"].append(self.site.agent.milliseconds)
            return
        if call["status"] == "awaiting_confirmation":
            call = self._press_yes(call)
        went_to_approver = call["status"] == "awaiting_approval"
        if went_to_approver:
            call = self._approve(call)
        if not is_accepted_write(step):
            return
        times_made = len(self.server.ledger) - written
        self.results.writes.append(Write(self.recording, step, call, times_made, went_to_approver))
        if not times_made:
            self.stopped_a_write = True
            with suppress(RefusalError):
                self.airline.call(step["tool"], step["arguments"])

    def _press_yes(self, call: Json) -> Json:
        page = self.site.channel.get(f"{self.path}messages/")
        while page["next"]:
            page = self.site.channel.get(page["next"].partition("/api/v1/")[2])
        if choices := page["results"][-1]["choices"]:
            self.site.channel.post(f"{self.path}messages/", {"choice": choices[0]["id"]})
        return self._poll(call)

    def _approve(self, call: Json) -> Json:
        conversation = self.path.split("/")[1]
        for approver in self.site.staff:
            for approval in approver.get(f"approvals/?conversation={conversation}&status=pending")["results"]:
                approver.post(f"approvals/{approval['id']}/decision/", {"decision": "approve"})
        return self._poll(call)

    def _poll(self, call: Json) -> Json:
        return self.site.agent.get(f"{self.path}calls/{call['id']}/")
