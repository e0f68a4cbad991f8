from typing import Any

from django.db.models import Q
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from approvals.votes import MAX_COMMENT, OVER_LIMIT, Reason, submit_decision
from turns.channels.api import idempotency
from turns.channels.api.pagination import PageQuery, page, page_of
from turns.channels.api.parsers import WaitQuery, read, seconds_to_wait
from turns.channels.api.permissions import may
from turns.channels.api.problems import Problem, problems, refused
from turns.channels.api.serializers import AcceptedSerializer
from turns.core.contracts.inputs import Decision, Refusal
from turns.core.contracts.statuses import ApprovalStatus
from turns.pipeline.submit import operator_of
from turns.pipeline.wait import refusal_of, trace_of, wait_for_turn
from turns.store.models import ApprovalRecord, Input, Message

STATUSES = list(map(str, ApprovalStatus))


class ApprovalQuery(PageQuery):
    conversation = serializers.SlugField(required=False, allow_blank=True, max_length=64)
    status = serializers.ChoiceField(STATUSES, required=False, allow_blank=True)


class ApprovalSerializer(serializers.Serializer[Any]):
    id = serializers.CharField()
    conversation = serializers.CharField(source="conversation_id")
    scope = serializers.CharField()
    tool = serializers.CharField()
    arguments = serializers.DictField(source="approval.write.values")
    status = serializers.ChoiceField(STATUSES)
    rule = serializers.CharField(source="approval.rule")
    unverified = serializers.ListField(
        source="approval.unverified",
        child=serializers.CharField(),
        help_text="The slots for which the approval rules have only the customer's word.",
    )
    approvers_needed = serializers.IntegerField(source="approval.needed")
    created_at = serializers.DateTimeField()
    expires_at = serializers.DateTimeField()


class DecisionSerializer(serializers.Serializer[Any]):
    decision = serializers.ChoiceField(["approve", "reject"])
    reason = serializers.ChoiceField(
        Reason.values,
        required=False,
        allow_blank=True,
        allow_null=True,
        error_messages={"invalid_choice": f"Choose one of: {', '.join(Reason.values)}."},
    )
    comment = serializers.CharField(max_length=MAX_COMMENT, required=False, allow_blank=True, allow_null=True)
    read_through = serializers.SlugField(
        max_length=32,
        required=False,
        help_text="The id of the last message that the approver has read, if the customer wrote to a person.",
    )


class DecidedSerializer(AcceptedSerializer):
    status = serializers.ChoiceField(STATUSES)


class Approvals(APIView):
    permission_classes = [may("turns.view_approval")]

    @extend_schema(
        operation_id="list_approvals",
        parameters=[ApprovalQuery],
        responses={200: page_of(ApprovalSerializer), **problems()},
    )
    def get(self, request: Request) -> Response:
        """Approvals, oldest first."""
        query = read(ApprovalQuery, request.query_params)
        wanted = Q(**{name: query[name] for name in ("conversation", "status") if query.get(name)})
        records, following = page(request, ApprovalRecord.objects.all(), "created_at", wanted)
        return Response({"results": ApprovalSerializer(records, many=True).data, "next": following})


class Decide(APIView):
    permission_classes = [may("turns.decide_approval")]

    @extend_schema(
        operation_id="decide_approval",
        parameters=[WaitQuery, idempotency.PARAMETER],
        request=DecisionSerializer,
        responses={
            200: DecidedSerializer,
            202: AcceptedSerializer,
            **problems(
                forbidden="This person may not: their role, amount limit, earlier vote or own correction.",
                conflict="The approval is no longer pending, or the customer has written since.",
                unprocessable_entity="The Idempotency-Key was used before.",
            ),
        },
    )
    def post(self, request: Request, id: str) -> Response:
        """Approve or reject. The status stays `pending` until enough different people have approved."""
        record = get_object_or_404(ApprovalRecord, id=id)
        seconds, body = seconds_to_wait(request), read(DecisionSerializer, request.data)
        approve = body["decision"] == "approve"
        decision = Decision(
            approval=id,
            approve=approve,
            by=operator_of(request.user),
            reason=body.get("reason") or ("" if approve else Reason.OTHER.value),
            comment=body.get("comment") or "",
            read_through=_input_of(record, body["read_through"]) if "read_through" in body else 0,
        )
        stored = idempotency.submit_once(request, body, lambda: _submit(record, decision))
        done, trace = wait_for_turn(stored, seconds), trace_of(stored)
        if trace and (refusal := refusal_of(trace)):
            raise refused(refusal)
        if not done:
            return Response({"turn": stored.turn}, 202)
        record.refresh_from_db(fields=["status"])
        return Response({"turn": stored.turn, "status": record.status})


def _input_of(record: ApprovalRecord, message_id: str) -> int:
    message = Message.objects.filter(conversation_id=record.conversation_id, id=message_id).first()
    if message is None:
        raise serializers.ValidationError({"read_through": "This conversation has no such message."})
    return message.input


def _submit(record: ApprovalRecord, decision: Decision) -> Input:
    submitted = submit_decision(record, decision)
    if isinstance(submitted, Refusal):
        raise Problem(403, OVER_LIMIT, submitted.why) if submitted.code == OVER_LIMIT else refused(submitted)
    return submitted
