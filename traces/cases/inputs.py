"""Between a stored input and a case's `input`, which has no ids and none of the staff's own words."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, get_args

from turns.core.contracts import events as e
from turns.core.contracts.base import Value
from turns.core.contracts.inputs import Correction, Operator, Payload
from turns.core.contracts.state import Attempt
from turns.store.codecs import PAYLOAD
from turns.store.commit import Commit

# Staff write these for each other or for the customer, and nothing is decided by them.
_PROSE = ("text", "reason", "comment", "note", "grounds", "message", "voucher")
_OWN_KEYS = {"message": "customer", "reread": "customer", "decision": "approve", "outcome": "outcome"}
# What each kind of input cannot do without.
_FIELDS = {
    kind: {name for name, each in model.model_fields.items() if each.is_required()}
    for model in get_args(get_args(Payload)[0])
    for kind in get_args(model.model_fields["kind"].annotation)
}


@dataclass
class Register:
    """A conversation's approvals and writes in order, since a case names them by their place."""

    approvals: list[str] = field(default_factory=list)
    writes: list[Attempt] = field(default_factory=list)

    def note(self, commit: Commit) -> None:
        self.approvals += [event.approval.id for event in commit.events if isinstance(event, e.Propose)]
        self.writes += [event.attempt for event in commit.events if isinstance(event, e.CreateIntent)]

    @property
    def keys(self) -> list[str]:
        return [attempt.key for attempt in self.writes]


def person(name: str) -> Operator:
    return Operator(id=name, name=name, supervises=name.lower().startswith("supervisor"))


def payload_of(stated: dict[str, Value], approval: str, key: str, version: int) -> Payload:
    """Raises ValueError, or pydantic's subclass of it, when the fields are not those of its kind."""
    kind = str(stated.get("kind"))
    if kind in _OWN_KEYS:
        raise ValueError(f"write this step with the key `{_OWN_KEYS[kind]}`")
    if kind not in _FIELDS:
        raise ValueError(f"give it a `kind`, one of {', '.join(sorted(set(_FIELDS) - set(_OWN_KEYS)))}")
    given: dict[str, Any] = dict(stated)
    implied = {"approval": approval, "key": key, "base_version": version, "by": "supervisor", "changes": []}
    implied |= dict.fromkeys(_PROSE, "…")
    whole = {name: value for name, value in implied.items() if name in _FIELDS[kind]} | given
    if kind == "operator_reply" and whole.pop("asks", False):
        whole["approval"] = approval
    if "by" in whole:
        whole["by"] = person(str(whole["by"]))
    return PAYLOAD.adapter.validate_python(whole)


def stated_of(
    payload: Payload, version: int, by: str | None, swap: Callable[[Value], Value]
) -> dict[str, Value]:
    fields = payload.model_dump(
        mode="json", exclude_defaults=True, exclude={*_PROSE, "approval", "key", "by", "closed", "playbook"}
    )
    if isinstance(payload, Correction):
        del fields["base_version"]
        fields |= {} if payload.base_version == version else {"base_version": 0}
    if payload.kind == "operator_reply" and getattr(payload, "approval", None):
        fields["asks"] = True
    return {"kind": payload.kind, **({"by": by} if by else {}), **_swapped(fields, swap)}


def _swapped(fields: dict[str, Any], swap: Callable[[Value], Value]) -> dict[str, Value]:
    """Values sit under `values` by slot, or in lists of `{slot, value}`."""
    swapped = dict(fields)
    for name, content in fields.items():
        if name == "values" and isinstance(content, dict):
            swapped[name] = {slot: swap(value) for slot, value in content.items()}
        elif name in ("values", "changes"):
            swapped[name] = [{**entry, "value": swap(entry["value"])} for entry in content]
    return swapped
