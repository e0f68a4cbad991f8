"""Issues one-time codes, and takes them out of messages before anything is stored."""

import secrets
from datetime import datetime, timedelta

from django.conf import settings
from django.utils.crypto import constant_time_compare

from turns.core.contracts.identity import MAX_WRONG_CODES, Challenge, CodeEntry, CodeResult, IdentityCheck
from turns.core.contracts.inputs import CustomerMessage
from turns.core.contracts.state import State
from turns.core.contracts.statuses import ControlMode
from turns.core.playbook.slot_values import BadValue, parse_value
from turns.core.values.one_time_codes import TypedCode, find_codes, hide_codes
from turns.store.keyed_digest import keyed_digest
from turns.store.limit_key import limit_digest
from turns.store.models import CodeMail, Conversation, IssuedCode
from turns.store.playbooks import playbook_of

# Unused codes that one address may be sent, from all conversations together.
LIMITS = {timedelta(hours=1): 5, timedelta(days=1): 10}

_NUMERIC_SLOTS = ("id", "money", "number", "phone")


def identity_check() -> IdentityCheck:
    if settings.TURNS_TYPED_IDENTITY == "trust":
        return "trust"
    return "verify" if settings.TURNS_MAIL_SERVER else "no_mail"


def reserve_claim(conversation_id: str, challenge: Challenge, now: datetime) -> bool:
    """Count one code against what the customer typed, whether or not an account has it."""
    typed = {name: str(value).lower() for name, value in challenge.claim.items()}
    return _reserve(_mail_id(conversation_id, challenge.input, "claim"), limit_digest("claim", typed), now)


def reserve_mail(conversation_id: str, challenge: int, address: str, now: datetime) -> bool:
    """Count one code against the address, unless it is over a limit."""
    return _reserve(
        _mail_id(conversation_id, challenge, "address"), limit_digest("address", address.lower()), now
    )


def _mail_id(conversation_id: str, challenge: int, counted_against: str) -> str:
    return limit_digest("code mail", conversation_id, challenge, counted_against)


def _reserve(key: str, address: str, now: datetime) -> bool:
    CodeMail.objects.filter(sent_at__lte=now - max(LIMITS)).delete()
    # Stored before it is counted, so two workers cannot both take the last place.
    own, _ = CodeMail.objects.get_or_create(id=key, defaults={"address": address, "sent_at": now})
    sent = CodeMail.objects.filter(address=own.address)
    if all(sent.filter(sent_at__gt=now - span).count() <= most for span, most in LIMITS.items()):
        return True
    own.delete()
    return False


def expect_code(conversation_id: str, challenge: int) -> None:
    """Every challenge has a row, so a try costs the same whether or not a code was sent."""
    IssuedCode.objects.create(conversation_id=conversation_id, challenge=challenge)


def issue_code(conversation_id: str, challenge: int) -> str:
    """It replaces any earlier code for this challenge, and keeps the count of tries."""
    code = f"{secrets.randbelow(10**6):06}"
    own = IssuedCode.objects.filter(conversation_id=conversation_id, challenge=challenge)
    own.update(digest=_code_digest(conversation_id, code))
    return code


def take_code(conversation: Conversation, message: CustomerMessage, now: datetime) -> CustomerMessage:
    """The message without its code, and with whether that was right. Call it inside `locked`."""
    message = message.replace(code=None)
    if not (found := find_codes(message.text)):
        return message
    state = conversation.state
    challenge, issued = state.challenge, list(IssuedCode.objects.filter(conversation=conversation))
    live = challenge.input if challenge and now < challenge.expires_at else None
    # Hiding a live code only when it is right would tell a guesser so, at no cost in tries.
    spent = {row.digest for row in issued if row.challenge != live}
    # Only the first few: a long list of guesses could otherwise show that a code had been sent.
    hidden = {code for code in found[:MAX_WRONG_CODES] if _code_digest(conversation.id, code.digits) in spent}
    is_asked = state.asked is not None and state.asked.kind == "code"
    if challenge and (live or is_asked) and (tried := _tries_in(message.text, state, now)):
        hidden.update(tried)
        if state.control is ControlMode.ASSISTANT:
            [row] = (row for row in issued if row.challenge == challenge.input)
            result = _check_code(row, tried[-1].digits) if live else "expired"
            message = message.replace(code=CodeEntry(challenge=challenge.input, result=result))
    return message.replace(text=hide_codes(message.text, hidden))


def _tries_in(text: str, state: State, now: datetime) -> list[TypedCode]:
    """Six digits are no try when they are named as, or answer the question for, one of the slots."""
    playbook = playbook_of(state.playbook)
    numeric = [slot for slot in playbook.slots.values() if slot.type in _NUMERIC_SLOTS]
    labels = {label for slot in numeric for label in (slot.label, slot.label.split()[0], *slot.words)}
    asked = playbook.slots.get(state.asked.subject or "") if state.asked else None

    def answers(code: TypedCode) -> bool:
        try:
            return bool(asked and asked in numeric and parse_value(asked, code.digits, playbook, now.date()))
        except BadValue:
            return False

    return [code for code in find_codes(text, labels - {"code"}) if not answers(code)]


def _check_code(row: IssuedCode, digits: str) -> CodeResult:
    """Tries are counted here too, since messages can arrive faster than they are processed."""
    if row.tries >= MAX_WRONG_CODES:
        return "wrong"
    is_right = constant_time_compare(row.digest, _code_digest(row.conversation_id, digits))
    row.tries += not is_right
    row.save(update_fields=["tries"])
    if is_right:
        used = [_mail_id(row.conversation_id, row.challenge, each) for each in ("address", "claim")]
        CodeMail.objects.filter(id__in=used).delete()
    return "right" if is_right else "wrong"


def _code_digest(conversation_id: str, code: str) -> str:
    """Under the secret key itself, so that replacing a leaked key voids the codes."""
    return keyed_digest("identity code", conversation_id, code)
