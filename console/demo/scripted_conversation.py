"""Runs a scripted conversation through the real pipeline, running each job synchronously."""

from collections import deque
from dataclasses import replace
from typing import Self

from console.models import User
from console.site.wiring import worker_on
from turns.channels.delivery.receipts import record_fetched
from turns.core.contracts.base import Value
from turns.core.contracts.inputs import (
    AgentCall,
    AgentDraft,
    Change,
    Correction,
    CustomerMessage,
    Decision,
    Payload,
)
from turns.pipeline.ports import Ports
from turns.pipeline.submit import operator_of, submit
from turns.store import outbox
from turns.store.identity_codes import issue_code
from turns.store.inputs import start_conversation
from turns.store.jobs import unschedule
from turns.store.locks import load_conversation
from turns.store.models import ApprovalRecord, Conversation, Job, Message


class ScriptedConversation:
    def __init__(
        self, playbook: str, ports: Ports, conversation: str | None = None, *, agent: bool = False
    ) -> None:
        self._due: deque[str] = deque()
        self._ports = replace(ports, wake=self._due.append)
        self.conversation = conversation or start_conversation(playbook, ports.now(), agent=agent).id

    def say(self, *texts: str) -> Self:
        for text in texts:
            record_fetched(Message.objects.filter(conversation_id=self.conversation))
            self.act(CustomerMessage(text=text))
            self._enter_code()
        return self

    def call(self, tool: str, **arguments: Value) -> Self:
        self.act(AgentCall(tool=tool, arguments=arguments, agent="shop-bot"))
        self._enter_code()
        return self

    def draft(self, text: str) -> Self:
        return self.act(AgentDraft(text=text, agent="shop-bot"))

    def _enter_code(self) -> None:
        if challenge := load_conversation(self.conversation).state.challenge:
            self.say(issue_code(self.conversation, challenge.input))

    def decide(self, user: str, approve: bool = True, reason: str = "", comment: str = "") -> Self:
        pending = ApprovalRecord.objects.get(conversation_id=self.conversation, status="pending")
        by = operator_of(User.objects.get(username=user))
        return self.act(Decision(approval=pending.id, approve=approve, by=by, reason=reason, comment=comment))

    def correct(self, user: str, slot: str, value: str, reason: str) -> Self:
        version = Conversation.objects.get(id=self.conversation).version
        by = operator_of(User.objects.get(username=user))
        return self.act(
            Correction(base_version=version, reason=reason, changes=(Change(slot=slot, value=value),), by=by)
        )

    def act(self, payload: Payload) -> Self:
        with outbox.muted():
            submit(self.conversation, payload, self._ports)
            worker = worker_on(self._ports)
            while self._due:
                unschedule(Job.Kind.SEND_CODE, self.conversation)  # a scripted customer needs no mail
                worker.run(self._due.popleft())
        return self
