"""The serializers list the fields that are guaranteed. Clients must ignore any others."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers as s
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from traces.turn.build import build_report, load_turn
from traces.why.build import explain
from turns.channels.api.permissions import may
from turns.channels.api.problems import Problem, problems
from turns.store.models import Message


class TurnMessageSerializer(s.Serializer[Any]):
    id = s.CharField()
    role = s.CharField(help_text="`customer`, `assistant` or `operator`.")
    text = s.CharField()


class TurnSerializer(s.Serializer[Any]):
    id = s.CharField()
    conversation = s.CharField()
    messages = TurnMessageSerializer(many=True, help_text="Oldest first.")
    trace = s.ListField(
        child=s.DictField(),
        help_text="Each input, with every try at it and its stages. Its contents may change in any release.",
    )


class SentenceSourceSerializer(s.Serializer[Any]):
    kind = s.CharField(
        help_text="Such as `receipt`, `approval`, `confirmation`, `correction`, `words`, `lookup` or "
        "`playbook`. A `break` marks a link that is missing from the record."
    )


class SentenceSerializer(s.Serializer[Any]):
    text = s.CharField()
    answer = s.CharField(help_text="Why it was allowed, in plain words. They follow `Accept-Language`.")
    unbroken = s.BooleanField(help_text="False when a link of the chain is missing from the record.")
    sources = SentenceSourceSerializer(many=True, help_text="The evidence for the sentence.")
    state_version = s.IntegerField(allow_null=True, help_text="The version that was saved with it.")


class ExplanationSerializer(s.Serializer[Any]):
    id = s.CharField()
    turn = s.CharField()
    sentences = SentenceSerializer(many=True, help_text="Empty for a customer's or an operator's message.")


class TurnView(APIView):
    permission_classes = [may("turns.view_trace")]

    @extend_schema(
        operation_id="read_turn",
        summary="Read a turn's trace",
        description="Everything recorded for the turn so far, including blocks, vetoes and crashes.",
        responses={200: TurnSerializer, **problems()},
    )
    def get(self, request: Request, id: str) -> Response:
        records = load_turn(id, tracebacks=request.user.has_perm("turns.diagnose"))
        if records is None:
            raise Problem(404, "NOT_FOUND", "No turn has this id.")
        return Response(build_report(records).model_dump(mode="json"))


class WhyView(APIView):
    permission_classes = [may("turns.view_trace")]

    @extend_schema(
        operation_id="explain_message",
        summary="Explain why each sentence of a message was allowed",
        description="Each chain is read from what was stored when the sentence was allowed.",
        responses={200: ExplanationSerializer, **problems()},
    )
    def get(self, request: Request, id: str) -> Response:
        message = Message.objects.filter(id=id).first()
        if message is None:
            raise Problem(404, "NOT_FOUND", "No message has this id.")
        return Response(explain(message).model_dump(mode="json"))
