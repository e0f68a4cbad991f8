import re
from pathlib import Path
from typing import get_args

import pytest

import turns
from tests.traces import scenarios
from tests.world import SAM
from traces.descriptions import describe_event, describe_input, describe_reason
from traces.reasons import REASONS
from traces.state_diff import diff
from turns.core.contracts import events as e
from turns.core.contracts import inputs
from turns.core.contracts.agent import CallReason, ProposedCall
from turns.core.contracts.menus import Description
from turns.core.contracts.replies import Purpose
from turns.core.contracts.state import Output, Request, Vote
from turns.core.playbook.standard_phrases import CHOICE_LABELS, PHRASES
from turns.store.models import Version

pytestmark = pytest.mark.any_database

SIMPLE = {
    "request": Request(scope="r2", task="x", steps=()),
    "output": Output(evidence="1.1", material="", values={}),
    "description": Description(words="the blue one", evidence="1.1"),
    "call": ProposedCall.model_construct(tool="x"),
    "reasons": (CallReason(code="X", text="No."),),
    "menus": (),
    "vote": Vote(by=SAM, approve=True, evidence="1.1"),
    "scope": "r1",
    "slot": "order_id",
    "key": "k",
    "reason": "WITHDRAWN",
    "status": "success",
    "step": 0,
}


def members(union):
    inner = [each for each in get_args(union) if get_args(each) or isinstance(each, type)]
    return [kind for each in inner for kind in members(each)] if inner else [union]


def test_every_kind_of_event_reads_as_a_sentence(world):
    scenarios.approved(world)
    scenarios.lowered(world)
    seen = {type(event): event for version in Version.objects.all() for event in version.events}
    for kind in members(e.Event):
        required = [name for name, field in kind.model_fields.items() if field.is_required()]
        event = seen.get(kind) or kind.model_construct(**{name: SIMPLE.get(name, "x") for name in required})
        assert re.fullmatch(r"[^%]+\.", describe_event(event))


@pytest.mark.parametrize("kind", get_args(get_args(inputs.Payload)[0]))
def test_every_kind_of_input_has_a_description(kind):
    required = [name for name, field in kind.model_fields.items() if field.is_required()]
    payload = kind.model_construct(**{name: SAM if name == "by" else "x" for name in required})
    assert re.fullmatch(r"[^%]+", describe_input(payload))


def test_every_standard_reason_code_has_a_description():
    folders = (Path(turns.__file__).parent / name for name in ("core/engine", "pipeline", "core/grounding"))
    source = "".join(file.read_text("utf-8") for folder in folders for file in folder.rglob("*.py"))
    codes = set(re.findall(r'"(?!WARRANT_)([A-Z][A-Z_]{3,})"', source)) - {"PASS", "BLOCK"}
    # A hand-over carries the reason for it in place of its phrase's name.
    codes |= {name.upper() for name, (purpose, *_) in PHRASES.items() if purpose is not Purpose.HAND_OVER}
    codes -= {name.upper() for name in CHOICE_LABELS}
    assert len(codes) > 80
    assert codes - REASONS.keys() == set()


def test_a_value_is_never_taken_for_a_placeholder():
    event = e.Inform(slot="order_id", value="100%(slot)s", evidence=("1.1",))
    assert describe_event(event) == "The customer gave “100%(slot)s” for order id."


@pytest.mark.parametrize(
    ("code", "sentence"),
    [("PERSON_REQUESTED", "The customer asked for a person."), ("TOO_HEAVY", "Too heavy."), ("", "")],
)
def test_a_reason_reads_plainly_even_when_it_is_a_playbooks_own(code, sentence):
    assert describe_reason(code) == sentence


def changes(before, after):
    return {line.path: (line.kind, line.before, line.after) for line in diff(before, after)}


def test_a_diff_lists_what_changed_and_nothing_else(world):
    chat = scenarios.lead(world)
    before = chat.state
    chat.correct("organization_region", "北京")
    assert changes(before, chat.state) == {"slots.organization_region": ("changed", "上海", "北京")}
    assert changes(Version.objects.get(number=0).state, before)["slots.phone"] == (
        "added",
        None,
        "(declined)",
    )


def test_a_request_that_closed_is_one_line(world):
    chat = scenarios.confirmed(world)
    before = chat.state
    chat.decide()
    found = {path: line for path, line in changes(before, chat.state).items() if path.startswith("requests")}
    assert found == {"requests.r1": ("removed", "cancel order", None)}
