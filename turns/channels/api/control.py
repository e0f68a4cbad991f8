from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from turns.channels.api import idempotency
from turns.channels.api.parsers import WaitQuery, read, seconds_to_wait
from turns.channels.api.permissions import may
from turns.channels.api.problems import problems, refused
from turns.channels.api.serializers import AcceptedSerializer
from turns.core.contracts.inputs import ControlChange
from turns.pipeline.ports import site_ports
from turns.pipeline.submit import operator_of, submit
from turns.pipeline.wait import refusal_of, trace_of, wait_for_input
from turns.store.models import Conversation


class ControlSerializer(serializers.Serializer[Any]):
    mode = serializers.ChoiceField([("person", "Take over"), ("assistant", "Hand back")])


class Control(APIView):
    permission_classes = [may("turns.take_over")]

    @extend_schema(
        operation_id="change_control",
        parameters=[WaitQuery, idempotency.PARAMETER],
        request=ControlSerializer,
        responses={200: AcceptedSerializer, 202: AcceptedSerializer, **problems()},
    )
    def post(self, request: Request, id: str) -> Response:
        """Take the conversation over, or hand it back. Asking for the mode that it has is no error."""
        get_object_or_404(Conversation, id=id)
        seconds, body = seconds_to_wait(request), read(ControlSerializer, request.data)
        change = ControlChange(
            kind="take_over" if body["mode"] == "person" else "hand_back", by=operator_of(request.user)
        )
        stored = idempotency.submit_once(request, body, lambda: submit(id, change, site_ports()))
        wait_for_input(stored, seconds)
        if (trace := trace_of(stored)) is None:
            return Response({"turn": stored.turn}, 202)
        if (refusal := refusal_of(trace)) and refusal.code != "ASSISTANT_IN_CONTROL":
            raise refused(refusal)
        return Response({"turn": stored.turn})
