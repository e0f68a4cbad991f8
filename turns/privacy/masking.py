import json
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from functools import lru_cache

from django.db.models import OuterRef, Subquery

from turns.core.playbook.errors import PlaybookError
from turns.core.values.masking import MASK
from turns.privacy.record_mask import RecordMask
from turns.privacy.text_mask import TextMask
from turns.privacy.vocabulary import Vocabulary, common_vocabulary, console_vocabulary, playbook_vocabulary
from turns.store.models import Conversation, Message
from turns.store.models.personal import Form
from turns.store.models.setup import ActivePlaybook
from turns.store.playbooks import playbook_of


@dataclass
class _Known:
    """What one conversation's mask is made from."""

    version: str | None = None  # of its playbook
    personal: list[str] = field(default_factory=list)
    harmless: list[str] = field(default_factory=list)
    messages: list[tuple[bool, str]] = field(default_factory=list)
    # Until a message has been processed, it is not known which of its words fill a personal slot.
    unread: set[str] = field(default_factory=set)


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

    def expect(self, conversation_id: str) -> None:
        self._expected.add(conversation_id)

    def mask(self, conversation_id: str, text: str, form: Form = "text") -> str:
        if self.may_see(conversation_id):
            return text
        mask = self._text_mask(conversation_id, form == "page_text")
        record = json.loads(text) if form == "json" else {"text": text}
        words = record.get("text", "") if isinstance(record, dict) else ""
        is_unread = isinstance(words, str) and words in self._known[conversation_id].unread
        if form != "json":
            return (
                MASK * len(text)
                if is_unread
                else mask.mask(text, "term" if form == "page_text" else "sentence")
            )
        return RecordMask(mask).mask(json.dumps(record | {"text": MASK * len(words)}) if is_unread else text)

    def searched(self, words: str, terms: Collection[str], conversation_ids: Collection[str]) -> None:
        """A match for a word that pages would hide links a person to a conversation, as a reveal does."""
        if self.may_see(""):
            return
        versions = [None, *ActivePlaybook.objects.values_list("version", flat=True)]
        masked = [each for each in conversation_ids if not self.may_see(each)]
        if all(any(TextMask(_vocabulary(version)).hidden(words, "term")) for version in versions):
            self._record_search(masked)
            return
        # A common word may still be someone's name.
        self._expected.update(masked)
        masks = {each: self._text_mask(each, with_console=False) for each in masked}
        if named := [each for each, mask in masks.items() if any(map(mask.hides, terms))]:
            self._record_search(named)

    def _text_mask(self, conversation_id: str, with_console: bool) -> TextMask:
        if conversation_id not in self._known:
            self._load({conversation_id, *self._expected} - set(self._known))
        if (key := (conversation_id, with_console)) not in self._masks:
            known = self._known[conversation_id]
            vocabulary = _vocabulary(known.version, with_console)
            self._masks[key] = TextMask(vocabulary, known.personal, known.harmless, known.messages)
        return self._masks[key]

    def _load(self, wanted: set[str]) -> None:
        active = ActivePlaybook.objects.filter(name=OuterRef("playbook")).values("version")
        conversations = Conversation.objects.filter(id__in=wanted).annotate(active=Subquery(active))
        self._known |= {each: _Known() for each in wanted}
        processed = {}
        for each, version, personal, harmless, worked in conversations.values_list(
            "id", "active", "personal_json", "harmless_json", "worked"
        ):
            self._known[each], processed[each] = (
                _Known(version, json.loads(personal), json.loads(harmless)),
                worked,
            )
        messages = Message.objects.filter(conversation_id__in=processed).order_by("number")
        for each, role, number, text in messages.values_list("conversation_id", "role", "input", "text"):
            is_customers = role == Message.Role.CUSTOMER
            self._known[each].messages.append((is_customers, text))
            if is_customers and number > processed[each]:
                self._known[each].unread.add(text)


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
