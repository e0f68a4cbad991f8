"""The conditions under which a recorded input ran, for the `while` of a case's step."""

from collections.abc import Iterator

from traces.cases.model import Condition
from traces.replay.recording import RecordedCommit
from turns.core.contracts import inputs as i
from turns.core.contracts import trace
from turns.core.engine import choices
from turns.core.engine.identity import needs_proof
from turns.core.engine.late_replies import doubted_yeses


def conditions_of(record: RecordedCommit, payload: i.Payload) -> Iterator[Condition]:
    conditions, base = record.conditions, record.commit.base
    applies = {
        Condition.ASSISTANT_PAUSED: conditions.switched_off,
        Condition.APPROVE_EVERYTHING: conditions.cautious,
        Condition.REPLY_UNSEEN: isinstance(payload, i.CustomerMessage)
        and base.asked
        and (base.asked.since > payload.seen or doubted_yeses(base, payload) > 0),
        Condition.CODES_REQUIRED: conditions.identity_check == "verify" and needs_proof(record.playbook),
        Condition.NO_MAIL_SERVER: conditions.identity_check == "no_mail" and needs_proof(record.playbook),
        Condition.NEWER_INPUT_WAITS: conditions.superseded,
        Condition.WRITE_NOT_STARTED: any(each.attempt and not each.attempt.started for each in base.requests),
        Condition.INPUT_PARKED: record.commit.result is trace.Result.PARKED,
        Condition.OLD_CHOICE: isinstance(payload, i.CustomerMessage)
        and payload.choice is not None
        and choices.chosen(base.asked, payload) is None,
        Condition.ATTACHMENT: isinstance(payload, i.CustomerMessage) and payload.attachments and payload.text,
        Condition.ONLY_ATTACHMENT: isinstance(payload, i.CustomerMessage) and not payload.text,
        Condition.REREAD: payload.kind == "reread",
        Condition.WRONG_DETAILS: isinstance(payload, i.Decision) and payload.reason == "wrong_details",
        Condition.JUDGE_BLOCKS: any(
            step.judged and step.judged.blocked for step in record.commit.stages.passes
        ),
    }
    return (condition for condition, is_true in applies.items() if is_true)
