import json
from collections.abc import Callable, Collection
from functools import lru_cache

from django.db.models import OuterRef, Q, Subquery

from turns.core.playbook.errors import PlaybookError
from turns.core.values.masking import MASK
from turns.privacy.record_mask import RecordMask
from turns.privacy.text_mask import TextMask
from turns.privacy.vocabulary import Vocabulary, common_vocabulary, console_vocabulary, playbook_vocabulary
from turns.store.models import Conversation, Message
from turns.store.models.personal import Form
from turns.store.models.setup import ActivePlaybook
from turns.store.playbooks import playbook_of

# A conversation's playbook version, personal values and harmless values.
_Known = tuple[str | None, list[str], list[str]]


class Masker:
    """Masks for one reader, for one request. Its queries do not grow with the conversations in a list."""

    def __init__(
        self,
        may_see: Callable[[str], bool],
        record_search: Callable[[Collection[str]], None] = lambda conversation_ids: None,
    ) -> None:
        self.may_see, self._record_search = may_see, record_search
        self._expected: set[str] = set()
        self._known: dict[str, _Known] = {}
        self._masks: dict[tuple[str, bool], TextMask] = {}
        self._unread: set[tuple[str, str]] = set()

    def expect(self, conversation_id: str) -> None:
        self._expected.add(conversation_id)

    def mask(self, conversation_id: str, text: str, form: Form = "text") -> str:
        if self.may_see(conversation_id):
            return text
        mask = self._text_mask(conversation_id, form == "page_text")
        record = json.loads(text) if form == "json" else {"text": text}
        words = record.get("text", "") if isinstance(record, dict) else ""
        is_unread = (conversation_id, words) in self._unread
        if form != "json":
            return MASK * len(text) if is_unread else mask.mask(text)
        return RecordMask(mask).mask(json.dumps(record | {"text": MASK * len(words)}) if is_unread else text)

    def searched(self, words: str, conversation_ids: Collection[str]) -> None:
        """A match for a word that pages would hide links a person to a conversation, as a reveal does."""
        if self.may_see(""):
            return
        versions = [None, *ActivePlaybook.objects.values_list("version", flat=True)]
        if all(any(TextMask(_vocabulary(version)).hidden(words)) for version in versions):
            self._record_search([each for each in conversation_ids if not self.may_see(each)])

    def _text_mask(self, conversation_id: str, with_console: bool) -> TextMask:
        if conversation_id not in self._known:
            self._load({conversation_id, *self._expected} - set(self._known))
        if (key := (conversation_id, with_console)) not in self._masks:
            version, personal, harmless = self._known[conversation_id]
            self._masks[key] = TextMask(_vocabulary(version, with_console), personal, harmless)
        return self._masks[key]

    def _load(self, wanted: set[str]) -> None:
        active = ActivePlaybook.objects.filter(name=OuterRef("playbook")).values("version")
        conversations = Conversation.objects.filter(id__in=wanted).annotate(active=Subquery(active))
        self._known |= {each: (None, [], []) for each in wanted}
        unprocessed = {}
        for each, version, personal, harmless, worked, accepted in conversations.values_list(
            "id", "active", "personal_json", "harmless_json", "worked", "accepted"
        ):
            self._known[each] = version, json.loads(personal), json.loads(harmless)
            if worked < accepted:
                unprocessed[each] = worked
        # Until a message has been processed, it is not known which of its words fill a personal slot.
        waiting = (Q(conversation_id=each, input__gt=worked) for each, worked in unprocessed.items())
        if unprocessed:
            messages = Message.objects.filter(Q(*waiting, _connector=Q.OR), role=Message.Role.CUSTOMER)
            self._unread |= set(messages.values_list("conversation_id", "text"))


def text_mask_of(conversation: Conversation) -> TextMask:
    """What masks this conversation for a reader who may see none of it."""
    return Masker(lambda conversation_id: False)._text_mask(conversation.id, with_console=False)


@lru_cache(maxsize=64)
def _vocabulary(version: str | None, with_console: bool = False) -> Vocabulary:
    if with_console:
        return _vocabulary(version) | console_vocabulary()
    try:
        return playbook_vocabulary(playbook_of(version)) if version else common_vocabulary()
    except PlaybookError:
        return common_vocabulary()
