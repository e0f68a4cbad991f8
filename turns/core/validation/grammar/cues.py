"""The patterns that the validator needs for each language."""

from collections.abc import Callable
from dataclasses import dataclass

from turns.core.values.lazy_pattern import LazyPattern

# Replaces a value that code put into a template. It is a private-use character, so no word matches it.
OPAQUE = "\ue000"

Cue = LazyPattern
NEVER = LazyPattern("(?!)")


def either(*alternatives: str) -> Cue:
    return LazyPattern("|".join(alternatives))


def words(*alternatives: str) -> Cue:
    """Match any alternative as whole Latin words, also where Chinese text touches them."""
    return LazyPattern(rf"(?<![a-z0-9])(?:{'|'.join(alternatives)})(?![a-z0-9])")


@dataclass(frozen=True)
class Grammar:
    plain: Callable[[str], str]  # normalises contractions and variant characters

    # These end the part of a clause that the speaker asserts.
    negation: Cue
    condition: Cue
    attribution: Cue  # "you said", "I wish": someone else's words, or a wish
    introduces_account: Cue  # a whole clause that attributes the next one to the customer
    idiom: Cue  # looks like one of those three, but negates nothing: "no problem"

    question: Cue
    run_on: Cue  # where a question starts in mid-clause
    request: Cue  # asks without a question: "please send me"
    invitation: Cue  # "anything else?": it asks for nothing in particular
    offer: Cue
    farewell: Cue
    good_wish: Cue  # implies a booking, unless it is part of a farewell: "enjoy your stay"
    asks_for_yes: Cue
    reads_back: Cue
    plan_read_back: Cue  # a sentence in which "I am booking" only states the plan for confirmation
    doing: Cue  # the words that are not a claim in such a sentence
    on_your_yes: Cue  # a condition that leaves the choice with the customer

    done: Cue  # always a completion claim when asserted
    presupposed: Cue  # presupposes an operation, even within a question or a denial
    standing: Cue  # implies that a booking exists, unless details are being read back
    promised: Cue
    time_ahead: Cue
    imminent: Cue  # a promise that implies the action has started: "I'll refund it now"
    promised_by_denial: Cue  # "you won't be charged"
    harmless_future: Cue  # "I'll need your order number"
    softening: Cue

    by_us: Cue  # we did it, or it happened just now
    as_found: Cue  # "shows as"
    noted: Cue
    review_step: Cue  # what may be said while a person has yet to decide or answer
    waiting_step: Cue  # what may be said while a write has no outcome
    telling_step: Cue  # "I will tell you the outcome"
    good_outcome: Cue
    availability: Cue  # stock and discounts
