"""What the list shows of each turn."""

import re
from collections import defaultdict
from dataclasses import dataclass

from traces.descriptions import show
from traces.index.tokenizer import WORD
from traces.models import Entry
from traces.search.tag_names import INPUTS, OUTCOMES
from traces.tags import TagKind, tag, tags_in
from turns.core.playbook.errors import PlaybookError
from turns.core.values.text import fold
from turns.store.models import Conversation, Message
from turns.store.playbooks import playbook_of

EXCERPT = 240
LEAD_IN = 30

Excerpt = list[tuple[str, bool]]  # pieces of a text, and whether each was searched for


@dataclass(frozen=True)
class Row:
    entry: Entry
    conversation: Conversation
    customer: str  # empty until they have said who they are
    cause: str  # empty for a customer's message, whose text is shown instead
    input_text: Excerpt
    reply: Excerpt
    badges: list[tuple[str, str]]


def rows_of(entries: list[Entry], words: str) -> list[Row]:
    texts: defaultdict[tuple[str, bool], list[str]] = defaultdict(list)
    messages = Message.objects.filter(turn__in=[entry.turn for entry in entries]).order_by("number")
    for message in messages.defer("sentences_json"):
        texts[message.turn, message.role == Message.Role.ASSISTANT].append(message.text)
    pattern = _pattern(words)
    conversations = Conversation.objects.in_bulk({entry.conversation_id for entry in entries})
    rows = []
    for entry in entries:
        if (conversation := conversations.get(entry.conversation_id)) is None:
            continue  # erased since the search
        tags = tags_in(entry.terms)
        # INPUTS lists outside inputs first, so they take priority over those that a write adds.
        cause = next((str(label) for name, label in INPUTS.items() if tag(TagKind.INPUT, name) in tags), "")
        if tag(TagKind.INPUT, "message") in tags:
            cause = ""
        badges = [
            (str(label), tone)
            for name, (label, tone) in OUTCOMES.items()
            if tone and tag(TagKind.OUTCOME, name) in tags
        ]
        input_text, reply = (
            _excerpt(" ".join(texts[entry.turn, is_reply]), pattern) for is_reply in (False, True)
        )
        rows.append(Row(entry, conversation, _customer(conversation), cause, input_text, reply, badges))
    return rows


def _customer(conversation: Conversation) -> str:
    state = conversation.state
    try:
        identity = playbook_of(state.playbook).identity
    except PlaybookError:  # a version that this release rejects
        return ""
    values = (state.slots[name].value for name in identity if name in state.slots)
    return next(map(show, filter(None, values)), "")


def _pattern(words: str) -> re.Pattern[str] | None:
    found = sorted(WORD.finditer(fold(words)), key=lambda word: -len(word[0]))
    # Numbers and Chinese can match anywhere. Other words must match at the start of a word.
    pieces = [word[0] if word["han"] or word[0].isdigit() else rf"(?<![a-z]){word[0]}" for word in found]
    return re.compile("|".join(pieces)) if pieces else None


def _excerpt(text: str, pattern: re.Pattern[str] | None) -> Excerpt:
    """Start near the first match, so that truncation does not hide it."""
    spans = [match.span() for match in pattern.finditer(fold(text))] if pattern else []
    at = spans[0][0] - LEAD_IN if spans and spans[0][0] > 2 * LEAD_IN else 0
    limit = at + EXCERPT
    pieces = [("…" if at else "", False)]
    for start, end in spans:
        if end <= limit:
            pieces += [(text[at:start], False), (text[start:end], True)]
            at = end
    pieces.append((text[at:limit] + ("…" if len(text) > limit else ""), False))
    return [piece for piece in pieces if piece[0]]
