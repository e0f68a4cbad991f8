"""The job that finds the address on record and e-mails a one-time code to it.

It runs outside the turn, so neither a reply nor its timing shows whether the account exists.
"""

import logging
from datetime import timedelta
from functools import partial

from turns.channels.delivery.addresses import is_mailbox
from turns.channels.interface import OutboundMessage
from turns.channels.mail import smtp
from turns.core.contracts.base import Value
from turns.core.contracts.inputs import Wake
from turns.core.contracts.statuses import AttemptStatus
from turns.core.engine.one_time_codes import LIFETIME
from turns.core.engine.record_address import address_on_record
from turns.core.playbook.model import Playbook
from turns.core.reasons.stops import StopReason
from turns.pipeline.ports import Ports
from turns.pipeline.revoke_consent import revoke_and_hand_over
from turns.pipeline.submit import submit
from turns.store.identity_codes import LIMITS, issue_code, reserve_claim, reserve_mail
from turns.store.locks import load_conversation, locked, release_connection
from turns.store.models import Destination, Job
from turns.store.models.conversation import new_id
from turns.store.playbooks import playbook_of

logger = logging.getLogger(__name__)

RETRY = timedelta(seconds=15)

_TEMPLATES = {
    "en": (
        "Your verification code",
        "Your code is {code}\n\nType it into the chat within {minutes} minutes. Give it to nobody else.\n"
        "If you did not ask for it, ignore this message.",
    ),
    "zh": (
        "您的验证码",
        "您的验证码是 {code}\n\n请在{minutes}分钟内输入到对话中，不要告诉其他人。\n"
        "如果不是您本人操作，请忽略这封邮件。",
    ),
}


class _NoAnswerError(Exception):
    pass


def send_code(job: Job, ports: Ports) -> timedelta | None:
    state, ids = load_conversation(job.owner_id).state, {"conversation": job.owner_id}
    challenge, playbook = state.challenge, playbook_of(state.playbook)
    if challenge is None or ports.now() >= challenge.expires_at:
        return None
    if not reserve_claim(state.conversation, challenge, ports.now()):
        _hand_over(state.conversation, ports)
        return None
    try:
        address = address_on_record(playbook, challenge, partial(_read, playbook, ports))
    except _NoAnswerError:
        logger.warning("code delayed: a lookup gave no answer", extra=ids)
        return RETRY
    if address is None or not is_mailbox(address):
        logger.info("code not sent: no address on record", extra=ids)
        return None
    if not reserve_mail(state.conversation, challenge.input, address, ports.now()):
        logger.warning("code not sent: the address is over its limit", extra=ids)
        return None
    subject, body = _TEMPLATES[playbook.language]
    body = body.format(code=issue_code(state.conversation, challenge.input), minutes=LIFETIME.seconds // 60)
    release_connection()
    outcome = smtp.send(Destination(), OutboundMessage(new_id("code"), address, body, subject))
    if outcome.status is not AttemptStatus.FAILURE:
        return None
    logger.warning("code not sent: %s", outcome.answer, extra=ids)
    return None if outcome.permanent else RETRY


def _hand_over(conversation_id: str, ports: Ports) -> None:
    """A stranger may have used up the limit, so the owner must not be left waiting for a code."""
    with locked(conversation_id) as conversation:
        turn = submit(conversation_id, Wake(), ports).turn
        conversation.refresh_from_db()
        why = StopReason.TOO_MANY_CODES(count=min(LIMITS.values()))
        revoke_and_hand_over(conversation, (), "TOO_MANY_CODES", why, turn, ports.now())


def _read(playbook: Playbook, ports: Ports, tool: str, arguments: dict[str, Value]) -> Value:
    if ports.repository.is_switched_off(tool):
        raise _NoAnswerError
    release_connection()
    seen = ports.tools.call(tool, playbook.tools[tool], arguments)
    if seen.status is AttemptStatus.UNKNOWN:
        raise _NoAnswerError
    return (seen.result or {}) if seen.status is AttemptStatus.SUCCESS else None
