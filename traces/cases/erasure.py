"""A kept case outlives the conversation that it was made from, unless it holds that customer's words."""

import re
from collections.abc import Iterator

from traces.models import KeptCase
from turns.core.contracts.inputs import Operator
from turns.core.reasons.audit import AuditReason
from turns.core.reasons.reason import Reason
from turns.core.values.text import find_phrase, fold
from turns.privacy.masking import text_mask_of
from turns.privacy.text_mask import runs_of
from turns.privacy.vocabulary import TOKEN
from turns.store.audit_log import audit
from turns.store.models import AuditEntry, Conversation, Message

_LONG_NUMBER = re.compile("[0-9][0-9 -]{14,}")
# Shorter ones would match a case's amounts, codes and stand-ins by chance.
_DISTINCTIVE = re.compile("[一-鿿]{2}|[^\\W\\d]{3}|[0-9]{5}|.{8}")


def remove_cases_with_its_words(conversation: Conversation, by: Operator) -> None:
    """Words can be in a case that was edited, or that release 0.1.0 made."""
    entries = AuditEntry.objects.filter(conversation=conversation.id, act=AuditEntry.Act.CASE)
    details = (entry.detail for entry in entries if isinstance(entry.detail, Reason))
    numbers = [detail.params["number"] for detail in details if detail.template is AuditReason.CASE_KEPT]
    words = set(_hidden_words(conversation)) if numbers else set()
    for case in KeptCase.objects.filter(id__in=numbers):
        source = fold(case.source)
        if any(find_phrase(source, each) if each[0].isalpha() else each in source for each in words):
            audit(
                by,
                AuditEntry.Act.CASE,
                case.playbook,
                conversation.id,
                AuditReason.CASE_ERASED(number=case.id),
            )
            case.delete()


def _hidden_words(conversation: Conversation) -> Iterator[str]:
    mask = text_mask_of(conversation)
    written = Message.objects.filter(conversation=conversation).exclude(role=Message.Role.ASSISTANT)
    for text in written.values_list("text", flat=True):
        for start, end in runs_of(mask.hidden(text)):
            words = fold(text[start:end])
            if _DISTINCTIVE.search(words) and not all(
                mask.is_word(each[0]) for each in TOKEN.finditer(words)
            ):
                # Release 0.1.0 replaced only the end of a long number.
                yield words[:8] if _LONG_NUMBER.match(words) else words
