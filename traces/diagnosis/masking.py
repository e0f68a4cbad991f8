"""Masks a diagnosis for display. Cross-checks need unmasked records, or masking would look like a fault."""

from dataclasses import fields, is_dataclass, replace
from enum import Enum
from typing import Any

from turns.core.contracts.base import Record
from turns.store.models.personal import mask_stored


def mask_diagnosis(conversation_id: str, found: Any) -> Any:
    def walk(node: Any) -> Any:
        if isinstance(node, str):
            return node if isinstance(node, Enum) else mask_stored(conversation_id, node)
        if isinstance(node, Record):
            return node.replace(**walk(dict(node)))
        if is_dataclass(node) and not isinstance(node, type):
            return replace(
                node,
                **{each.name: walk(getattr(node, each.name)) for each in fields(node) if each.name != "key"},
            )
        if isinstance(node, dict):
            return {name: walk(item) for name, item in node.items()}
        if isinstance(node, list | tuple):
            return getattr(type(node), "_make", type(node))(map(walk, node))
        return node

    return walk(found)
