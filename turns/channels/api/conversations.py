from collections.abc import Iterable, Mapping
from typing import Any

from django.db import transaction
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from turns.channels.api import idempotency
from turns.channels.api.identity import identification, voucher_of
from turns.channels.api.parsers import read
from turns.channels.api.permissions import may
from turns.channels.api.problems import Problem, problems
from turns.channels.api.serializers import (
    ConversationSerializer,
    NewConversationSerializer,
    VersionSerializer,
)
from turns.core.contracts.base import Value
from turns.core.contracts.state import UNKNOWN_SLOT, SlotState, State
from turns.core.contracts.statuses import ControlMode
from turns.pipeline.ports import site_ports
from turns.pipeline.submit import submit
from turns.store.inputs import start_conversation
from turns.store.models import Conversation, Version
from turns.store.playbooks import UnknownPlaybookError, active_id, playbook_of
from turns.store.queries import all_requests, first_state


class Conversations(APIView):
    permission_classes = [may("turns.chat", without_user=True)]

    @extend_schema(
        operation_id="start_conversation",
        parameters=[idempotency.PARAMETER],
        request=NewConversationSerializer,
        responses={
            201: ConversationSerializer,
            **problems(unprocessable_entity="The Idempotency-Key was used before."),
        },
    )
    def post(self, request: Request) -> Response:
        """Start a conversation under the active version of a playbook."""
        body = read(NewConversationSerializer, request.data)
        try:
            started = idempotency.start_once(request, body, lambda: _start(request, **body))
        except UnknownPlaybookError as error:
            raise Problem(400, "UNKNOWN_PLAYBOOK", str(error)) from None
        return Response(ConversationSerializer(_representation(first_state(started))).data, 201)


def _start(
    request: Request, playbook: str, identity: dict[str, Value] | None = None, driver: str = "assistant"
) -> Conversation:
    ports = site_ports()
    if identity is None:
        return start_conversation(playbook, ports.now(), agent=driver == "agent")
    vouched = identification(voucher_of(request), playbook_of(active_id(playbook)), identity)
    with transaction.atomic():
        conversation = start_conversation(playbook, ports.now(), agent=driver == "agent")
        submit(conversation.id, vouched, ports)
    return conversation


class OneConversation(APIView):
    permission_classes = [may("turns.view_conversation", without_user=True)]

    @extend_schema(operation_id="get_conversation", responses={200: ConversationSerializer, **problems()})
    def get(self, request: Request, id: str) -> Response:
        """The conversation's current state, with its open and closed requests."""
        return Response(
            ConversationSerializer(_representation(get_object_or_404(Conversation, id=id).state)).data
        )


class OneVersion(APIView):
    permission_classes = [may("turns.view_conversation", without_user=True)]

    @extend_schema(operation_id="get_version", responses={200: VersionSerializer, **problems()})
    def get(self, request: Request, id: str, number: int) -> Response:
        """The state as it was, with the events that made that version."""
        version = get_object_or_404(Version, conversation_id=id, number=number)
        return Response(VersionSerializer({**_representation(version.state), "events": version.events}).data)


def _representation(state: State) -> dict[str, Any]:
    playbook = playbook_of(state.playbook)

    def slots(names: Iterable[str], scope: str, known: Mapping[str, SlotState]) -> dict[str, SlotState]:
        return {name: known.get(name, UNKNOWN_SLOT) for name in names if playbook.slots[name].scope == scope}

    requests = []
    for request in all_requests(state):
        # A closed request may have run under an earlier playbook, with other slots.
        expected = slots(playbook.task_slots.get(request.task, ()), "request", request.slots)
        requests.append({**dict(request), "slots": expected | request.slots})
    return {
        "id": state.conversation,
        "playbook": playbook.name,
        "state_version": state.version,
        "control_mode": "agent" if state.agent and state.control is ControlMode.ASSISTANT else state.control,
        "slots": slots(playbook.slots, "conversation", state.slots) | state.held,
        "permissions": {
            name: given.granted if (given := state.permissions.get(name)) else None
            for name in playbook.permissions
        },
        "requests": requests,
    }
