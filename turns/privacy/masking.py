import json
from collections.abc import Callable

from django.db.models import Q

from turns.core.playbook.address import find_addresses
from turns.core.values.masking import MASK, mask_json, mask_text
from turns.core.values.text import narrow
from turns.store.models import Conversation, Message


class Masker:
    """Masks for one reader, for one request. Its queries do not grow with the conversations in a list."""

    def __init__(self, may_see: Callable[[str], bool]) -> None:
        self._may_see = may_see
        self._expected: set[str] = set()
        self._personal: dict[str, list[str]] = {}
        self._unread: set[tuple[str, str]] = set()

    def expect(self, conversation_id: str) -> None:
        self._expected.add(conversation_id)

    def mask(self, conversation_id: str, text: str, *, is_json: bool = False) -> str:
        if self._may_see(conversation_id):
            return text
        if conversation_id not in self._personal:
            self._load({conversation_id, *self._expected} - set(self._personal))
        record = json.loads(text) if is_json else {"text": text}
        words = record.get("text", "") if isinstance(record, dict) else ""
        if (conversation_id, words) in self._unread:
            hidden = MASK * len(words)
            return json.dumps(record | {"text": hidden}, ensure_ascii=False) if is_json else hidden
        return (mask_json if is_json else mask_text)(
            text, [*self._personal[conversation_id], *_addresses(words)]
        )

    def _load(self, wanted: set[str]) -> None:
        conversations = Conversation.objects.filter(id__in=wanted)
        self._personal |= {each: [] for each in wanted}
        unprocessed = {}
        for each, personal, worked, accepted in conversations.values_list(
            "id", "personal_json", "worked", "accepted"
        ):
            self._personal[each] = json.loads(personal)
            if worked < accepted:
                unprocessed[each] = worked
        # Until a message has been processed, it is not known which of its words are personal.
        waiting = (Q(conversation_id=each, input__gt=worked) for each, worked in unprocessed.items())
        if unprocessed:
            messages = Message.objects.filter(Q(*waiting, _connector=Q.OR), role=Message.Role.CUSTOMER)
            self._unread |= set(messages.values_list("conversation_id", "text"))


def _addresses(words: str) -> list[str]:
    """Also those that never became a value, as when a person had the conversation."""
    return [words[slice(*span)] for span, _ in find_addresses(narrow(words))]
