"""A channel that has signed its customer in says who they are."""

from collections.abc import Mapping
from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from turns.channels.api import delivery_receipts, idempotency
from turns.channels.api.parsers import WaitQuery, read, seconds_to_wait
from turns.channels.api.permissions import IsChannel
from turns.channels.api.problems import Problem, problems, refused
from turns.channels.api.serializers import AcceptedSerializer, IdentitySerializer, RepliesSerializer
from turns.core.contracts.base import Value
from turns.core.contracts.inputs import Identification, Refusal
from turns.core.engine.channel_identity import identity_values
from turns.core.playbook.model import Playbook
from turns.pipeline.ports import site_ports
from turns.pipeline.submit import submit
from turns.pipeline.wait import refusal_of, trace_of, wait_for_turn
from turns.store.models import Conversation, Input
from turns.store.playbooks import playbook_of
from turns.store.queries import replies_of

CANNOT_VOUCH = "Only a key made with `warrant add_key NAME --vouches` can {}."


def voucher_of(request: Request) -> str:
    if not _vouches(request):
        raise Problem(403, "CANNOT_VOUCH", CANNOT_VOUCH.format("say who a customer is"))
    key: Any = request.auth
    return str(key.name)


def identification(voucher: str, playbook: Playbook, given: Mapping[str, Value]) -> Identification:
    values = identity_values(playbook, given, site_ports().now().date())
    if isinstance(values, Refusal):
        raise Problem(400, values.code, values.why)
    return Identification(values=values, voucher=voucher)


def speaks_for_customer(request: Request, conversation: Conversation) -> bool:
    """Messages in a vouched conversation carry its customer's authority, so not every key may add them."""
    if _vouches(request):
        return True
    if any(slot.vouched for slot in conversation.state.slots.values()):
        return False
    if conversation.worked == conversation.accepted:
        return True
    waiting = Input.objects.filter(conversation=conversation, number__gt=conversation.worked)
    return not waiting.filter(kind="identification").exists()


def _vouches(request: Request) -> bool:
    return bool(getattr(request.auth, "vouches", False))


class Identity(APIView):
    permission_classes = [IsChannel]

    @extend_schema(
        operation_id="identify_customer",
        parameters=[WaitQuery, idempotency.PARAMETER, delivery_receipts.PARAMETER],
        request=IdentitySerializer,
        responses={
            200: RepliesSerializer,
            202: AcceptedSerializer,
            **problems(
                forbidden="This key does not vouch.",
                conflict="The conversation belongs to another customer.",
                unprocessable_entity="The Idempotency-Key was used before.",
            ),
        },
    )
    def post(self, request: Request, id: str) -> Response:
        """Say who the customer is, when they sign in after the conversation began."""
        voucher, conversation = voucher_of(request), get_object_or_404(Conversation, id=id)
        seconds, body = seconds_to_wait(request), read(IdentitySerializer, request.data)
        payload = identification(voucher, playbook_of(conversation.state.playbook), body["identity"])
        stored = idempotency.submit_once(request, body, lambda: submit(id, payload, site_ports()))
        done, trace = wait_for_turn(stored, seconds), trace_of(stored)
        if trace and (refusal := refusal_of(trace)):
            raise refused(refusal)
        if not done:
            return Response({"turn": stored.turn}, 202)
        replies = replies_of(stored.turn)
        delivery_receipts.record_returned(request, conversation, replies)
        return Response(RepliesSerializer({"turn": stored.turn, "replies": replies}).data)
