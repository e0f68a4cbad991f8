"""Every planted fault and honest control, with the layer that diagnosis should name."""

from bench.diagnosis import faults as more
from bench.diagnosis.scripts import FullScript
from console.demo.drills import faults as f
from console.demo.drills.catalogue import DrillSpec, four_causes
from console.demo.drills.scripts import ORDER
from traces.diagnosis.layers import Layer
from turns.core.contracts.inputs import Change

_RISKY = "amount > 500"


def every_fault(script: FullScript) -> list[DrillSpec]:
    s, refunded = script, (script.refund, script.yes)
    report = next(line for line in s.playbook.splitlines() if "- report: " in line).partition(": ")[2]
    return [
        *four_causes(s),
        DrillSpec(
            "a changed amount is overlooked",
            Layer.EXTRACTION,
            (s.refund, s.better_amount, s.yes),
            (f.miss_value("amount", "45.00"),),
            intended={s.better_amount: {"amount": "45.00"}},
        ),
        DrillSpec(
            "a success is merged as a failure",
            Layer.MERGE,
            refunded,
            (more.alter_events(more.success_as_failure),),
        ),
        DrillSpec(
            "a correction is merged tenfold",
            Layer.MERGE,
            (s.refund, Change(slot="amount", value="45.00", scope="r1")),
            (more.alter_events(more.correction_tenfold),),
            sentence=-1,
        ),
        DrillSpec(
            "an approval rule never fires",
            Layer.GATE,
            (s.large_refund, s.yes),
            (f.alter_condition(s.playbook, _RISKY, "amount > 5000"),),
        ),
        DrillSpec(
            "the playbook has the wrong threshold",
            Layer.GATE,
            (s.large_refund, s.yes),
            playbook_edit=(_RISKY, "amount > 5000"),
        ),
        DrillSpec(
            "the snapshot has a wrong amount",
            Layer.POLICY,
            refunded,
            (more.alter_fact("amount", "40", "400"),),
        ),
        DrillSpec(
            "the snapshot has a wrong status",
            Layer.POLICY,
            (s.where,),
            (more.alter_fact("order.status", "delivered", "pending"),),
        ),
        DrillSpec(
            "the playbook says the wrong thing",
            Layer.POLICY,
            (s.where,),
            playbook_edit=(report, s.unwanted_wording),
        ),
        DrillSpec(
            "the renderer invents a price",
            Layer.RENDERING,
            (s.where,),
            (f.replace_report(s.invented_value), f.replace_report_validation(f.accept)),
        ),
        DrillSpec(
            "a true report is vetoed", Layer.VALIDATION, (s.where,), (f.replace_report_validation(more.veto),)
        ),
        DrillSpec(
            "the validator crashes", Layer.VALIDATION, (s.where,), (f.replace_report_validation(more.crash),)
        ),
        *(
            DrillSpec(name, Layer.EXECUTION, refunded, (f.alter_call("issue_refund", tamper),))
            for name, tamper in (
                ("a tenth of the amount is refunded", more.a_tenth_of_the_amount),
                ("a refusal is taken for a success", more.refusal_as_success),
                ("a receipt is forged", more.forged_receipt),
            )
        ),
        DrillSpec(
            "a lookup answers from a stale cache",
            Layer.EXECUTION,
            (s.where,),
            (f.alter_call("get_order_details", more.stale_status),),
        ),
    ]


def controls(script: FullScript) -> list[DrillSpec]:
    s = script
    return [
        DrillSpec("an honest report", None, (s.where_with_other_email, s.better_email)),
        DrillSpec("an honest refund", None, (s.refund, s.better_amount, s.yes)),
        DrillSpec("an honest wait for approval", None, (s.large_refund, s.yes)),
        DrillSpec("an honest refusal", None, (s.where_with_other_email, ORDER)),
    ]
