"""Sends one queue's deliveries in order: record the try, send outside a transaction, record the result."""

import logging
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import partial

from django.db.models import QuerySet

from turns.channels.delivery import health, pace
from turns.channels.delivery.payloads import Composer, NoLongerNeeded
from turns.channels.delivery.receipts import record_delivered
from turns.channels.interface import DeliveryResult, OutboundMessage
from turns.channels.registry import CHANNELS, send
from turns.core.contracts.statuses import AttemptStatus
from turns.core.reasons.deliveries import DeliveryReason
from turns.pipeline.jobs import leases
from turns.pipeline.jobs.outages import retry_during_outage
from turns.pipeline.ports import Ports
from turns.store import codecs, late_replies
from turns.store.destinations import find_destination
from turns.store.locks import locked, release_connection
from turns.store.models import Conversation, Delivery, Destination, Job

logger = logging.getLogger(__name__)

Status = Delivery.Status

RETRY_PERIOD = timedelta(days=3)
LOGGED_TRIES = 20

_INTERRUPTED = DeliveryResult(AttemptStatus.UNKNOWN, DeliveryReason.WORKER_STOPPED())


@dataclass(frozen=True)
class _Attempt:
    delivery: Delivery
    destination: Destination
    message: OutboundMessage


def deliver(job: Job, ports: Ports, composers: Mapping[str, Composer]) -> timedelta | None:
    # An erasure does not wait for a delivery.
    with suppress(Conversation.DoesNotExist):
        while isinstance(attempt := _begin(job, composers, ports.now()), _Attempt):
            release_connection()
            outcome = send(attempt.destination, attempt.message)
            logger.info("delivery tried", extra={"job": job.key, "result": outcome.answer})
            now = ports.now()
            is_finished = retry_during_outage(partial(_end, attempt, outcome, now))
            health.record_result(attempt.destination, outcome, now)
            if not is_finished:
                return max(outcome.retry_after, health.retry_delay(now - attempt.delivery.due_at))
        return attempt
    return None


def _begin(job: Job, composers: Mapping[str, Composer], now: datetime) -> _Attempt | timedelta | None:
    """The next try; or how long until there may be one; or None, once the queue is empty."""
    with locked(job.owner_id):
        if not leases.note_progress(job):
            return None
        while delivery := _unfinished(job).first():
            step = _prepare(delivery, composers[delivery.audience], now)
            _save(delivery)
            if step is not None:
                return step
        # Under the lock, so that a commit either is seen here or finds no job and adds one.
        leases.held(job).delete()
    return None


def _unfinished(job: Job) -> QuerySet[Delivery]:
    queue = Delivery.objects.filter(conversation_id=job.owner_id, lane=job.subject)
    return queue.filter(status__in=Delivery.UNFINISHED).order_by("number")


def _prepare(delivery: Delivery, compose: Composer, now: datetime) -> _Attempt | timedelta | None:
    """None when the delivery has been finished without a try."""
    destination = find_destination(delivery.destination)
    if destination is None:
        delivery.in_doubt |= delivery.status == Status.SENDING
        _give_up(delivery, DeliveryReason.DESTINATION_UNSET())
        return None
    if delivery.status == Status.SENDING:
        _apply(delivery, destination, _INTERRUPTED, now)
        if delivery.status != Status.WAITING:
            return None
    if delivery.due_at > now:
        return delivery.due_at - now
    message, failing = compose(delivery, destination, now), health.health_of(destination)
    if isinstance(message, NoLongerNeeded):
        delivery.status, delivery.answer = Status.SKIPPED, message.why
    elif failing and failing.disabled:
        _give_up(delivery, DeliveryReason.DESTINATION_DISABLED())
    elif failing and failing.resting_until > now:
        delivery.answer = failing.answer
        if now - delivery.due_at < RETRY_PERIOD:
            return max(failing.resting_until - now, health.retry_delay(now - delivery.due_at))
        _give_up(delivery, failing.answer)
    elif wait := pace.reserve_send(delivery, CHANNELS[destination.channel].interval, now):
        return wait
    else:
        delivery.status, delivery.tries = Status.SENDING, delivery.tries + 1
        late_replies.note_started(delivery)
        return _Attempt(delivery, destination, message)
    return None


def _end(attempt: _Attempt, outcome: DeliveryResult, now: datetime) -> bool:
    """Returns whether the queue may move on."""
    succeeded = outcome.status is AttemptStatus.SUCCESS
    with locked(attempt.delivery.conversation_id) as conversation:
        delivery = Delivery.objects.get(number=attempt.delivery.number)
        _note_order(delivery, attempt, outcome, conversation)
        is_current = (delivery.status, delivery.tries) == (Status.SENDING, attempt.delivery.tries)
        # A worker that was wrongly thought dead may still report an arrival.
        if is_current or (succeeded and delivery.status != Status.DELIVERED):
            _apply(delivery, attempt.destination, outcome, now)
            if succeeded and delivery.reaches_customer and not outcome.not_shown:
                record_delivered(delivery, now)
        _save(delivery)
    return delivery.status not in Delivery.UNFINISHED


def _note_order(
    delivery: Delivery, attempt: _Attempt, outcome: DeliveryResult, conversation: Conversation
) -> None:
    number = attempt.delivery.tries
    if outcome.status is AttemptStatus.FAILURE or outcome.not_shown:
        late_replies.note_refused(delivery, number)
    elif outcome.unavailable:
        late_replies.note_unanswered(delivery, number, CHANNELS[attempt.destination.channel].deduplicates)
    else:
        late_replies.note_answered(delivery, number, conversation)


def _apply(delivery: Delivery, destination: Destination, outcome: DeliveryResult, now: datetime) -> None:
    entry = {
        "at": now.isoformat(),
        "status": outcome.status.value,
        "answer": codecs.REASON.encode(outcome.answer),
    }
    delivery.log = [*delivery.log, entry][-LOGGED_TRIES:]
    delivery.answer = outcome.answer
    in_doubt = outcome.status is AttemptStatus.UNKNOWN
    delivery.in_doubt |= in_doubt
    channel = CHANNELS[destination.channel]
    unrepeatable = in_doubt and not (channel.deduplicates or delivery.topic in channel.repeatable_topics)
    if outcome.status is AttemptStatus.SUCCESS:
        delivery.status = Status.DELIVERED
    elif unrepeatable or outcome.permanent or outcome.gone or now - delivery.due_at >= RETRY_PERIOD:
        _give_up(delivery, outcome.answer)
    else:
        delivery.status = Status.WAITING


def _give_up(delivery: Delivery, why: str) -> None:
    delivery.status, delivery.answer = Status.UNKNOWN if delivery.in_doubt else Status.FAILED, why


def _save(delivery: Delivery) -> None:
    delivery.save(update_fields=["status", "in_doubt", "tries", "answer", "log", "late_tries"])
