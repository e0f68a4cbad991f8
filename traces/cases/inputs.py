"""Converts between a stored input and a case's `input`, which has no ids and no text by staff."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, get_args

from turns.core.contracts import events as e
from turns.core.contracts.base import Value
from turns.core.contracts.inputs import AgentCall, AgentDraft, Correction, Operator, Payload
from turns.core.contracts.state import Attempt
from turns.store.codecs import PAYLOAD
from turns.store.commit import Commit

# Free text written by staff. No decision depends on it, so cases omit it.
_FREE_TEXT = ("text", "reason", "comment", "note", "grounds", "message", "voucher")
_STEP_KEYS = {"message": "customer", "reread": "customer", "decision": "approve", "outcome": "outcome"}
# The required fields of each kind of input.
_REQUIRED_FIELDS = {
    kind: {name for name, each in model.model_fields.items() if each.is_required()}
    for model in get_args(get_args(Payload)[0])
    for kind in get_args(model.model_fields["kind"].annotation)
}


@dataclass
class IdRegistry:
    """A conversation's approvals and writes in order, because a case refers to them by position."""

    approvals: list[str] = field(default_factory=list)
    writes: list[Attempt] = field(default_factory=list)

    def add(self, commit: Commit) -> None:
        self.approvals += [event.approval.id for event in commit.events if isinstance(event, e.Propose)]
        self.writes += [event.attempt for event in commit.events if isinstance(event, e.CreateIntent)]

    @property
    def keys(self) -> list[str]:
        return [attempt.key for attempt in self.writes]


def operator_named(name: str) -> Operator:
    return Operator(id=name, name=name, supervises=name.lower().startswith("supervisor"))


def payload_from_case(stated: dict[str, Value], approval: str, key: str, version: int) -> Payload:
    """Raises ValueError (or pydantic's subclass) if the fields do not fit the input's kind."""
    kind = str(stated.get("kind"))
    if kind in _STEP_KEYS:
        raise ValueError(f"write this step with the key `{_STEP_KEYS[kind]}`")
    if kind not in _REQUIRED_FIELDS:
        raise ValueError(
            f"give it a `kind`, one of {', '.join(sorted(set(_REQUIRED_FIELDS) - set(_STEP_KEYS)))}"
        )
    given: dict[str, Any] = dict(stated)
    implied = {"approval": approval, "key": key, "base_version": version, "by": "supervisor", "changes": []}
    implied |= dict.fromkeys(_FREE_TEXT, "…")
    whole = {name: value for name, value in implied.items() if name in _REQUIRED_FIELDS[kind]} | given
    if kind == "operator_reply" and whole.pop("asks", False):
        whole["approval"] = approval
    if "by" in whole:
        whole["by"] = operator_named(str(whole["by"]))
    return PAYLOAD.adapter.validate_python(whole)


def payload_to_case(
    payload: Payload, version: int, by: str | None, pseudonymize: Callable[[Value], Value]
) -> dict[str, Value]:
    if isinstance(payload, AgentCall):
        return {"kind": payload.kind, "tool": payload.tool, "arguments": pseudonymize(payload.arguments)}
    if isinstance(payload, AgentDraft):
        return {"kind": payload.kind, "text": pseudonymize(payload.text)}
    fields = payload.model_dump(
        mode="json",
        exclude_defaults=True,
        exclude={*_FREE_TEXT, "approval", "key", "by", "closed", "playbook"},
    )
    if isinstance(payload, Correction):
        del fields["base_version"]
        fields |= {} if payload.base_version == version else {"base_version": 0}
    if payload.kind == "operator_reply" and getattr(payload, "approval", None):
        fields["asks"] = True
    return {"kind": payload.kind, **({"by": by} if by else {}), **_pseudonymized(fields, pseudonymize)}


def _pseudonymized(fields: dict[str, Any], pseudonymize: Callable[[Value], Value]) -> dict[str, Value]:
    """Values are either a mapping by slot under `values`, or a list of `{slot, value}`."""
    replaced = dict(fields)
    for name, content in fields.items():
        if name == "values" and isinstance(content, dict):
            replaced[name] = {slot: pseudonymize(value) for slot, value in content.items()}
        elif name in ("values", "changes"):
            replaced[name] = [{**entry, "value": pseudonymize(entry["value"])} for entry in content]
    return replaced
