import json
from typing import Any

from django.http import Http404
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from turns.channels.agent.proposals import propose
from turns.channels.api import idempotency
from turns.channels.api.parsers import StringField, WaitQuery, read, seconds_to_wait
from turns.channels.api.permissions import IsAgent, agent_name, may
from turns.channels.api.problems import accept_on_outage, problems
from turns.core.contracts.agent import call_id
from turns.core.contracts.inputs import AgentCall
from turns.core.engine.agent.status import CallStatus
from turns.core.playbook.tool_schemas import tool_schemas
from turns.core.reasons.agents import AgentReason
from turns.pipeline.wait import refusal_of, trace_of, wait_for_turn
from turns.store.agent_calls import call_report
from turns.store.articles import active_version
from turns.store.models import Conversation, Input
from turns.store.playbooks import active_id, playbook_of

MAX_ARGUMENTS = 16_000  # characters of JSON


class NewCallSerializer(serializers.Serializer[Any]):
    tool = StringField(max_length=64)
    arguments = serializers.DictField(default=dict)

    def validate_arguments(self, arguments: dict[str, Any]) -> dict[str, Any]:
        try:
            text = json.dumps(arguments, ensure_ascii=False, allow_nan=False)
        except ValueError:
            raise serializers.ValidationError("A number is too large.") from None
        StringField(max_length=MAX_ARGUMENTS).run_validation(text)
        if "\\u0000" in text.replace("\\\\", ""):
            raise serializers.ValidationError("A text contains a NUL character.")
        return arguments


class ReasonSerializer(serializers.Serializer[Any]):
    code = serializers.CharField()
    text = serializers.CharField()


class CallSerializer(serializers.Serializer[Any]):
    id = serializers.CharField()
    status = serializers.CharField(help_text=f"One of: {', '.join(CallStatus)}.")
    result = serializers.JSONField(allow_null=True)
    reasons = ReasonSerializer(many=True)


class ToolSerializer(serializers.Serializer[Any]):
    name = serializers.CharField()
    description = serializers.CharField()
    parameters = serializers.DictField(help_text="A JSON Schema.")
    read_only = serializers.BooleanField()  # type: ignore[assignment]


class ToolsSerializer(serializers.Serializer[Any]):
    results = ToolSerializer(many=True)


_ANSWERS = {200: CallSerializer, 202: CallSerializer, **problems()}


class Tools(APIView):
    permission_classes = [IsAgent]

    @extend_schema(operation_id="list_tools", responses={200: ToolsSerializer, **problems()})
    def get(self, request: Request, id: str) -> Response:
        """The tools that the agent may call."""
        conversation = get_object_or_404(Conversation, id=id)
        state = conversation.state
        playbook = playbook_of(state.playbook if state.requests else active_id(conversation.playbook))
        tools = tool_schemas(playbook, has_articles=active_version(playbook.name) is not None)
        return Response(ToolsSerializer({"results": tools}).data)


class Calls(APIView):
    permission_classes = [IsAgent]

    @extend_schema(
        operation_id="propose_call",
        parameters=[WaitQuery, idempotency.PARAMETER],
        request=NewCallSerializer,
        responses=_ANSWERS,
    )
    def post(self, request: Request, id: str) -> Response:
        """Propose a tool call. It waits for lookups, and never for a person."""
        seconds, body = seconds_to_wait(request), read(NewCallSerializer, request.data)
        call = AgentCall(**body, agent=agent_name(request))
        stored = idempotency.submit_once(request, body, lambda: propose(id, call))
        accept_on_outage(request, _without_outcome(stored))
        wait_for_turn(stored, seconds)
        return _answer(stored)


class OneCall(APIView):
    permission_classes = [IsAgent | may("turns.view_conversation")]

    @extend_schema(operation_id="get_call", responses=_ANSWERS)
    def get(self, request: Request, id: str, call: str) -> Response:
        """The call as it stands now."""
        number = call.rpartition("_")[2]
        if not (number.isdecimal() and len(number) < 10 and call == call_id(int(number))):
            raise Http404
        return _answer(get_object_or_404(Input, conversation_id=id, number=number, kind="call"))


def _answer(stored: Input) -> Response:
    if trace := trace_of(stored):
        return Response(CallSerializer(call_report(trace, refusal_of(trace))).data)
    return Response(_without_outcome(stored), 202)


def _without_outcome(stored: Input) -> dict[str, object]:
    reasons = [{"code": "NO_OUTCOME_YET", "text": AgentReason.NO_OUTCOME_YET()}]
    return {"id": call_id(stored.number), "status": CallStatus.UNKNOWN, "result": None, "reasons": reasons}
