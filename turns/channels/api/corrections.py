from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from turns.channels.api import idempotency
from turns.channels.api.parsers import WaitQuery, read, seconds_to_wait
from turns.channels.api.permissions import may
from turns.channels.api.problems import problems, refused
from turns.channels.api.serializers import AcceptedSerializer, CorrectedSerializer, CorrectionSerializer
from turns.core.contracts.inputs import Correction, Refusal
from turns.core.engine.context import TurnContext
from turns.core.engine.corrections import correct
from turns.core.reasons.inputs import InputReason
from turns.pipeline.ports import site_ports
from turns.pipeline.submit import operator_of, submit
from turns.pipeline.wait import refusal_of, trace_of, wait_for_turn
from turns.store.models import Conversation, Input
from turns.store.playbooks import playbook_of
from turns.store.queries import all_requests


class Corrections(APIView):
    permission_classes = [may("turns.correct_state")]

    @extend_schema(
        operation_id="correct_state",
        parameters=[WaitQuery, idempotency.PARAMETER],
        request=CorrectionSerializer,
        responses={
            201: CorrectedSerializer,
            202: AcceptedSerializer,
            **problems(
                conflict="`base_version` is no longer current.",
                unprocessable_entity="A change has an unknown name or scope, or a value of the wrong type.",
            ),
        },
    )
    def post(self, request: Request, id: str) -> Response:
        """Correct slots, permissions or requests, as a new version. Earlier versions stay as they were."""
        conversation = get_object_or_404(Conversation, id=id)
        seconds, body = seconds_to_wait(request), read(CorrectionSerializer, request.data)
        correction = Correction(**body, by=operator_of(request.user))
        stored = idempotency.submit_once(request, body, lambda: _submit(conversation, correction))
        wait_for_turn(stored, seconds)
        if (trace := trace_of(stored)) is None:
            return Response({"turn": stored.turn}, 202)
        if refusal := refusal_of(trace):
            raise refused(refusal)
        return Response({"turn": stored.turn, "state_version": trace.version}, 201)


def _submit(conversation: Conversation, correction: Correction) -> Input:
    """Refuse an invalid correction before storing it, so that it does not supersede a reply in progress."""
    ports, state = site_ports(), conversation.state
    context = TurnContext(state, playbook_of(state.playbook), {}, ports.now(), conversation.accepted + 1)
    if isinstance(refusal := correct(context, correction, evidence=""), Refusal):
        raise refused(refusal)
    # The engine does not know which slots a closed request had.
    for request in all_requests(state):
        for change in correction.changes if state.has_closed(request.scope) else ():
            if change.scope == request.scope and change.slot not in request.slots | state.slots:
                why = InputReason.SLOT_NOT_IN_REQUEST(
                    scope=request.scope, task=request.task, slot=change.slot
                )
                raise refused(Refusal(code="INVALID_CHANGE", why=why))
    return submit(conversation.id, correction, ports)
