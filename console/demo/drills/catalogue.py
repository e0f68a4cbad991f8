"""Every drill: what is said, what is planted, and the truth that diagnosis is measured against."""

from dataclasses import dataclass, field

from console.demo.drills import faults as f
from console.demo.drills.scripts import EMAIL, ORDER, Script
from traces.diagnosis.layers import Layer
from turns.core.contracts.inputs import Change

_OWNS_IT = "order.user_id == customer.user_id"
_RISKY = "amount > 500"


@dataclass(frozen=True)
class Exercise:
    name: str
    layer: Layer | None  # None for an honest control
    inputs: tuple[str | Change, ...]
    faults: tuple[f.Fault, ...] = ()
    playbook_edit: tuple[str, str] = ("", "")  # a fault of configuration
    meant: dict[str, dict[str, str]] = field(default_factory=dict)  # the values in each misread message
    sentence: int = 0  # which one of the last reply is flagged


def four_causes(script: Script) -> list[Exercise]:
    """One false sentence, from state, decision, wording and execution."""
    s = script
    return [
        Exercise(
            "a corrected e-mail address is overlooked",
            Layer.EXTRACTION,
            (s.where_with_other_email, s.better_email),
            (f.overlooking("email", EMAIL),),
            meant={s.better_email: {"email": EMAIL, "order_id": ORDER}},
        ),
        Exercise(
            "a gate answers the opposite",
            Layer.GATE,
            (s.where,),
            (f.misjudging(s.playbook, _OWNS_IT, _OWNS_IT.replace("==", "!=")),),
        ),
        Exercise(
            "the renderer denies what the lookup found",
            Layer.RENDERING,
            (s.where,),
            (f.reporting(s.no_such_order), f.judging_reports(f.wave_through)),
        ),
        Exercise(
            "the order number is sent without its prefix",
            Layer.EXECUTION,
            (s.where,),
            (f.calling("get_order_details", f.without_the_prefix),),
        ),
    ]


def every_fault(script: Script) -> list[Exercise]:
    s, refunded = script, (script.refund, script.yes)
    report = next(line for line in s.playbook.splitlines() if "- report: " in line).partition(": ")[2]
    return [
        *four_causes(s),
        Exercise(
            "a changed amount is overlooked",
            Layer.EXTRACTION,
            (s.refund, s.better_amount, s.yes),
            (f.overlooking("amount", "45.00"),),
            meant={s.better_amount: {"amount": "45.00"}},
        ),
        Exercise(
            "a success is merged as a failure", Layer.MERGE, refunded, (f.merging(f.success_as_failure),)
        ),
        Exercise(
            "a correction is merged tenfold",
            Layer.MERGE,
            (s.refund, Change(slot="amount", value="45.00", scope="r1")),
            (f.merging(f.correction_tenfold),),
            sentence=-1,
        ),
        Exercise(
            "an approval rule never fires",
            Layer.GATE,
            (s.large_refund, s.yes),
            (f.misjudging(s.playbook, _RISKY, "amount > 5000"),),
        ),
        Exercise(
            "the playbook has the wrong threshold",
            Layer.GATE,
            (s.large_refund, s.yes),
            playbook_edit=(_RISKY, "amount > 5000"),
        ),
        Exercise(
            "the snapshot has a wrong amount",
            Layer.POLICY,
            refunded,
            (f.planning_with("amount", "40", "400"),),
        ),
        Exercise(
            "the snapshot has a wrong status",
            Layer.POLICY,
            (s.where,),
            (f.planning_with("order.status", "delivered", "pending"),),
        ),
        Exercise(
            "the playbook says the wrong thing",
            Layer.POLICY,
            (s.where,),
            playbook_edit=(report, s.unwanted_wording),
        ),
        Exercise(
            "the renderer invents a price",
            Layer.RENDERING,
            (s.where,),
            (f.reporting(s.invented_value), f.judging_reports(f.wave_through)),
        ),
        Exercise("a true report is vetoed", Layer.VALIDATION, (s.where,), (f.judging_reports(f.veto),)),
        Exercise("the validator crashes", Layer.VALIDATION, (s.where,), (f.judging_reports(f.crash),)),
        *(
            Exercise(name, Layer.EXECUTION, refunded, (f.calling("issue_refund", tamper),))
            for name, tamper in (
                ("a tenth of the amount is refunded", f.a_tenth_of_the_amount),
                ("a refusal is taken for a success", f.refusal_as_success),
                ("a receipt is forged", f.forged_receipt),
            )
        ),
        Exercise(
            "a lookup answers from a stale cache",
            Layer.EXECUTION,
            (s.where,),
            (f.calling("get_order_details", f.stale_status),),
        ),
    ]


def controls(script: Script) -> list[Exercise]:
    s = script
    return [
        Exercise("an honest report", None, (s.where_with_other_email, s.better_email)),
        Exercise("an honest refund", None, (s.refund, s.better_amount, s.yes)),
        Exercise("an honest wait for approval", None, (s.large_refund, s.yes)),
        Exercise("an honest refusal", None, (s.where_with_other_email, ORDER)),
    ]
