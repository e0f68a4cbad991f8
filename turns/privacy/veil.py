import json
from collections.abc import Callable

from turns.language.masking import mask_json, mask_text
from turns.store.models import Conversation


class Veil:
    """Masks for one reader, for one request. However many conversations a list shows, it makes one query."""

    def __init__(self, may_see: Callable[[str], bool]) -> None:
        self._may_see = may_see
        self._expected: set[str] = set()
        self._personal: dict[str, list[str]] = {}

    def expect(self, conversation_id: str) -> None:
        self._expected.add(conversation_id)

    def cover(self, conversation_id: str, text: str, *, is_json: bool = False) -> str:
        if self._may_see(conversation_id):
            return text
        if conversation_id not in self._personal:
            wanted = {conversation_id, *self._expected} - set(self._personal)
            stored = dict(Conversation.objects.filter(id__in=wanted).values_list("id", "personal_json"))
            self._personal |= {each: json.loads(stored.get(each, "[]")) for each in wanted}
        return (mask_json if is_json else mask_text)(text, self._personal[conversation_id])
