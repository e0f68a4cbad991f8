"""Masks a diagnosis for display. Cross-checks need unmasked records, or masking would look like a fault."""

from dataclasses import fields, is_dataclass, replace
from enum import Enum
from typing import Any

from traces.highlights import HighlightedText
from turns.store.models.personal import mask_stored

# Fields that hold nothing from the conversation.
_FIXED = ("key", "title", "result", "status", "turn")


def mask_diagnosis(conversation_id: str, found: Any) -> Any:
    def walk(node: Any) -> Any:
        if isinstance(node, str):
            return node if isinstance(node, Enum) else mask_stored(conversation_id, node, "page_text")
        if isinstance(node, HighlightedText):
            return node.replace(text=mask_stored(conversation_id, node.text))
        if is_dataclass(node) and not isinstance(node, type):
            names = [each.name for each in fields(node) if each.name not in _FIXED]
            return replace(node, **{name: walk(getattr(node, name)) for name in names})
        if isinstance(node, dict):
            return {name: walk(item) for name, item in node.items()}
        if isinstance(node, list | tuple):
            return getattr(type(node), "_make", type(node))(map(walk, node))
        return node

    return walk(found)
