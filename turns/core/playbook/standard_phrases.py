"""The standard phrases that every playbook has, and may override."""

from functools import cache
from importlib.resources import files

from ruamel.yaml import YAML

from turns.core.contracts.base import Language
from turns.core.contracts.replies import Purpose

CHOICE_LABELS = ("choice_yes", "choice_no", "choice_all", "choice_other", "choice_stop", "choice_person")

# Each phrase's purpose, and the placeholders that it may use. {what} is a write step's own wording.
PHRASES: dict[str, tuple[Purpose, tuple[str, ...]]] = {
    "greeting": (Purpose.ACKNOWLEDGE, ()),
    "goodbye": (Purpose.ACKNOWLEDGE, ()),
    "understood": (Purpose.ACKNOWLEDGE, ()),
    "not_offered": (Purpose.ACKNOWLEDGE, ()),
    "not_understood": (Purpose.ACKNOWLEDGE, ()),
    "part_missed": (Purpose.ACKNOWLEDGE, ()),
    "amount_included": (Purpose.ACKNOWLEDGE, ("task",)),
    "unclear_value": (Purpose.ACKNOWLEDGE, ("slot",)),
    "value_left_out": (Purpose.ACKNOWLEDGE, ("slot",)),
    "invalid_value": (Purpose.ACKNOWLEDGE, ("slot",)),
    "out_of_range": (Purpose.ACKNOWLEDGE, ("slot",)),
    "unclear_yes": (Purpose.ACKNOWLEDGE, ()),
    "noted": (Purpose.ACKNOWLEDGE, ("slot", "value")),
    "declined": (Purpose.ACKNOWLEDGE, ()),
    "permission_refused": (Purpose.ACKNOWLEDGE, ("permission",)),
    "withdrawn": (Purpose.ACKNOWLEDGE, ("task",)),
    "nothing_to_withdraw": (Purpose.ACKNOWLEDGE, ()),
    "denied": (Purpose.ACKNOWLEDGE, ()),
    "details_changed": (Purpose.ACKNOWLEDGE, ()),
    "edited": (Purpose.ACKNOWLEDGE, ()),
    "answer_heard": (Purpose.ACKNOWLEDGE, ()),
    "out_of_hours": (Purpose.ACKNOWLEDGE, ("day", "time")),
    "correction": (Purpose.ACKNOWLEDGE, ("slot", "value")),
    "correction_cleared": (Purpose.ACKNOWLEDGE, ("slot",)),
    "correction_only": (Purpose.ACKNOWLEDGE, ()),
    "second_time": (Purpose.ACKNOWLEDGE, ("task",)),
    "back_to": (Purpose.ACKNOWLEDGE, ("task",)),
    "too_many_requests": (Purpose.ACKNOWLEDGE, ()),
    "several_fit": (Purpose.ACKNOWLEDGE, ()),
    "not_an_option": (Purpose.ACKNOWLEDGE, ()),
    "none_available": (Purpose.ACKNOWLEDGE, ()),
    "attachment_received": (Purpose.ACKNOWLEDGE, ()),
    "late_reply": (Purpose.ACKNOWLEDGE, ()),
    "choice_expired": (Purpose.ACKNOWLEDGE, ()),
    **dict.fromkeys(CHOICE_LABELS, (Purpose.ACKNOWLEDGE, ())),
    "article_quoted": (Purpose.ANSWER, ("title", "passage")),
    "articles_offered": (Purpose.OFFER, ()),
    "no_article": (Purpose.ACKNOWLEDGE, ()),
    "no_article_in_request": (Purpose.ACKNOWLEDGE, ()),
    "one_customer": (Purpose.REFUSAL, ()),
    "nothing_to_pick": (Purpose.REFUSAL, ("slot",)),
    "signed_in": (Purpose.ACKNOWLEDGE, ()),
    "code_sent": (Purpose.ACKNOWLEDGE, ()),
    "ask_code": (Purpose.ASK, ()),
    "code_right": (Purpose.ACKNOWLEDGE, ()),
    "code_wrong": (Purpose.ACKNOWLEDGE, ()),
    "code_expired": (Purpose.ACKNOWLEDGE, ()),
    "offer": (Purpose.OFFER, ()),
    "anything_else": (Purpose.OFFER, ()),
    "offer_person": (Purpose.OFFER, ()),
    "offer_instead": (Purpose.OFFER, ()),
    "did_you_mean": (Purpose.OFFER, ()),
    "choose_or_rephrase": (Purpose.OFFER, ()),
    "still_missing": (Purpose.OFFER, ("task", "slot")),
    "still_unconfirmed": (Purpose.OFFER, ("task",)),
    "cannot_continue": (Purpose.REFUSAL, ("task", "slot")),
    "sign_in_first": (Purpose.REFUSAL, ("task",)),
    "not_found": (Purpose.REFUSAL, ()),
    "unreachable": (Purpose.IN_PROGRESS, ()),
    "awaiting_approval": (Purpose.AWAITING_APPROVAL, ("what",)),
    "still_awaiting_approval": (Purpose.AWAITING_APPROVAL, ("what",)),
    "in_progress": (Purpose.IN_PROGRESS, ("what",)),
    "held_up": (Purpose.IN_PROGRESS, ("what",)),
    "outcome_unknown": (Purpose.IN_PROGRESS, ("what",)),
    "outcome_needs_person": (Purpose.IN_PROGRESS, ("what",)),
    "too_late_to_change": (Purpose.IN_PROGRESS, ("what",)),
    "went_through": (Purpose.SUCCESS, ("what",)),
    "failed": (Purpose.NOT_DONE, ("what",)),
    "done_after_all": (Purpose.SUCCESS, ("what",)),
    "failed_after_all": (Purpose.NOT_DONE, ("what",)),
    "rejected": (Purpose.NOT_DONE, ("what",)),
    "already_rejected": (Purpose.NOT_DONE, ("what",)),
    "not_made": (Purpose.NOT_DONE, ("task",)),
    "expired": (Purpose.NOT_DONE, ("what",)),
    "hand_over": (Purpose.HAND_OVER, ()),
    "hand_over_stuck": (Purpose.HAND_OVER, ()),
}


@cache
def standard_phrases(language: Language) -> dict[str, tuple[str, ...]]:
    source = files("turns.core.playbook").joinpath("phrases", f"{language}.yaml").read_text("utf-8")
    return {name: (text,) for name, text in YAML(typ="safe", pure=True).load(source).items()}
