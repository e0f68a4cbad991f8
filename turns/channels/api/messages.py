from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework.exceptions import Throttled
from rest_framework.permissions import BasePermission
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from turns.channels.api import delivery_receipts, idempotency
from turns.channels.api.identity import CANNOT_VOUCH, speaks_for_customer
from turns.channels.api.pagination import PageQuery, page, page_of
from turns.channels.api.parsers import WaitQuery, read, seconds_to_wait
from turns.channels.api.permissions import IsChannel, may
from turns.channels.api.problems import Problem, problems
from turns.channels.api.serializers import (
    AcceptedSerializer,
    MessageSerializer,
    NewMessageSerializer,
    RepliesSerializer,
)
from turns.channels.delivery.receipts import await_receipt
from turns.core.contracts.inputs import CustomerMessage
from turns.pipeline.ports import site_ports
from turns.pipeline.submit import BacklogError, submit
from turns.pipeline.wait import wait_for_turn
from turns.store.choices import UnknownChoiceError
from turns.store.locks import load_conversation
from turns.store.models import Conversation, Message
from turns.store.queries import replies_of


class Messages(APIView):
    def get_permissions(self) -> list[BasePermission]:
        if self.request.method == "POST":
            return [IsChannel()]
        return [may("turns.view_conversation", without_user=True)()]

    @extend_schema(
        operation_id="list_messages",
        parameters=[PageQuery, delivery_receipts.PARAMETER],
        responses={200: page_of(MessageSerializer), **problems()},
    )
    def get(self, request: Request, id: str) -> Response:
        """The messages, oldest first. Once the channel has read a summary, a yes can confirm it."""
        conversation = get_object_or_404(Conversation, id=id)
        messages, following = page(request, Message.objects.filter(conversation=conversation), "number")
        if messages and speaks_for_customer(request, conversation):
            delivery_receipts.record_returned(request, conversation, messages)
        return Response({"results": MessageSerializer(messages, many=True).data, "next": following})

    @extend_schema(
        operation_id="send_message",
        parameters=[WaitQuery, idempotency.PARAMETER, delivery_receipts.PARAMETER],
        request=NewMessageSerializer,
        responses={
            200: RepliesSerializer,
            202: AcceptedSerializer,
            **problems(
                forbidden="This is a user's key, or the customer is signed in and this key does not vouch.",
                unprocessable_entity="The Idempotency-Key was used before.",
                too_many_requests="The key is over its rate, or too many messages are waiting.",
            ),
        },
    )
    def post(self, request: Request, id: str) -> Response:
        """Send the customer's message, and wait for its turn."""
        conversation = load_conversation(id)
        if not speaks_for_customer(request, conversation):
            raise Problem(403, "CANNOT_VOUCH", CANNOT_VOUCH.format("write as a signed-in customer"))
        seconds, body = seconds_to_wait(request), read(NewMessageSerializer, request.data)
        await_receipt(id)
        message = CustomerMessage(**{"text": "", **body})
        try:
            stored = idempotency.submit_once(request, body, lambda: submit(id, message, site_ports()))
        except UnknownChoiceError as error:
            raise Problem(400, "INVALID", f"choice: {error}") from None
        except BacklogError as error:
            raise Throttled(1, str(error)) from None
        if not wait_for_turn(stored, seconds):
            return Response({"turn": stored.turn}, 202)
        replies = replies_of(stored.turn)
        delivery_receipts.record_returned(request, conversation, replies)
        return Response(RepliesSerializer({"turn": stored.turn, "replies": replies}).data)
