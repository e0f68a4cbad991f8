"""The demo's drills: its messages, its injected fault, and the layer that diagnosis should name."""

from dataclasses import dataclass, field

from console.demo.drills import faults as f
from console.demo.drills.scripts import EMAIL, ORDER, Script
from traces.diagnosis.layers import Layer
from turns.core.contracts.inputs import Change

_OWNS_IT = "order.user_id == customer.user_id"


@dataclass(frozen=True)
class DrillSpec:
    name: str
    layer: Layer | None  # None for a control with no fault
    inputs: tuple[str | Change, ...]
    faults: tuple[f.Fault, ...] = ()
    playbook_edit: tuple[str, str] = ("", "")  # a configuration fault, as (old, new) text
    intended: dict[str, dict[str, str]] = field(default_factory=dict)  # correct values by misread message
    sentence: int = 0  # index of the flagged sentence in the last reply


def four_causes(script: Script) -> list[DrillSpec]:
    """One false sentence, from state, decision, wording and execution."""
    s = script
    return [
        DrillSpec(
            "a corrected e-mail address is overlooked",
            Layer.EXTRACTION,
            (s.where_with_other_email, s.better_email),
            (f.miss_value("email", EMAIL),),
            intended={s.better_email: {"email": EMAIL, "order_id": ORDER}},
        ),
        DrillSpec(
            "a gate answers the opposite",
            Layer.GATE,
            (s.where,),
            (f.alter_condition(s.playbook, _OWNS_IT, _OWNS_IT.replace("==", "!=")),),
        ),
        DrillSpec(
            "the renderer denies what the lookup found",
            Layer.RENDERING,
            (s.where,),
            (f.replace_report(s.no_such_order), f.replace_report_validation(f.accept)),
        ),
        DrillSpec(
            "the order number is sent without its prefix",
            Layer.EXECUTION,
            (s.where,),
            (f.alter_call("get_order_details", f.without_the_prefix),),
        ),
    ]
