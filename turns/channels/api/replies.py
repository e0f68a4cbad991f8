from collections.abc import Iterable
from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from turns.channels.agent.proposals import propose
from turns.channels.api import idempotency
from turns.channels.api.parsers import StringField, WaitQuery, read, seconds_to_wait
from turns.channels.api.permissions import IsAgent, agent_name, is_agent, may
from turns.channels.api.problems import problems, refused
from turns.channels.api.serializers import AcceptedSerializer, MessageSerializer
from turns.core.contracts.inputs import AgentDraft, OperatorReply
from turns.core.contracts.trace import ReplyStatus
from turns.core.contracts.validation import Check, ValidationFinding
from turns.pipeline.operator_replies import unsupported_claims
from turns.pipeline.ports import site_ports
from turns.pipeline.submit import MAX_TEXT, BadTextError, check_text, operator_of, submit
from turns.pipeline.wait import refusal_of, trace_of, wait_for_turn
from turns.store.models import Conversation, Input, Message
from turns.store.queries import replies_of


class DraftSerializer(serializers.Serializer[Any]):
    text = StringField(max_length=MAX_TEXT)
    anyway = serializers.BooleanField(default=False, help_text="Staff only: send it without validation.")

    def validate_text(self, text: str) -> str:
        try:
            return check_text(text)
        except BadTextError as error:
            raise serializers.ValidationError(str(error)) from None


class FindingSerializer(serializers.Serializer[Any]):
    check = serializers.ChoiceField(list(map(str, Check)))
    quote = serializers.CharField()
    why = serializers.CharField()


class VerdictSerializer(serializers.Serializer[Any]):
    verdict = serializers.ChoiceField(["pass", "veto"])
    findings = FindingSerializer(many=True)
    message = MessageSerializer(required=False, help_text="Only if it was sent.")


class _VetoedError(Exception):
    def __init__(self, findings: list[ValidationFinding]) -> None:
        self.findings = findings


class Replies(APIView):
    permission_classes = [IsAgent | may("turns.take_over")]

    @extend_schema(
        operation_id="send_reply",
        parameters=[WaitQuery, idempotency.PARAMETER],
        request=DraftSerializer,
        responses={
            200: VerdictSerializer,
            202: AcceptedSerializer,
            **problems(conflict="The sender does not have the conversation."),
        },
    )
    def post(self, request: Request, id: str) -> Response:
        """Validate a reply to the customer, and send it whole if it passes."""
        conversation = get_object_or_404(Conversation, id=id)
        seconds, body = seconds_to_wait(request), read(DraftSerializer, request.data)
        try:
            stored = idempotency.submit_once(request, body, lambda: _submit(request, conversation, **body))
        except _VetoedError as veto:
            return _verdict(False, veto.findings)
        wait_for_turn(stored, seconds)
        if (trace := trace_of(stored)) is None:
            return Response({"turn": stored.turn}, 202)
        if refusal := refusal_of(trace):
            raise refused(refusal)
        if not is_agent(request):
            return _verdict(True, (), Message.objects.get(turn=stored.turn, role=Message.Role.OPERATOR))
        # A draft that passed is still dropped if the customer has written since.
        attempt, is_sent = trace.stages.tries[0], trace.stages.fate is ReplyStatus.SENT
        findings = [finding for validation in attempt.validations for finding in validation.findings]
        return _verdict(attempt.passed, findings, replies_of(stored.turn)[0] if is_sent else None)


def _submit(request: Request, conversation: Conversation, text: str, anyway: bool) -> Input:
    if is_agent(request):
        return propose(conversation.id, AgentDraft(text=text, agent=agent_name(request)))
    ports = site_ports()
    if not anyway and (findings := unsupported_claims(text, conversation.state, ports.now())):
        raise _VetoedError(findings)
    return submit(conversation.id, OperatorReply(text=text, by=operator_of(request.user)), ports)


def _verdict(passed: bool, findings: Iterable[ValidationFinding], message: Message | None = None) -> Response:
    body = {"verdict": "pass" if passed else "veto", "findings": findings}
    return Response(VerdictSerializer(body | ({"message": message} if message else {})).data)
