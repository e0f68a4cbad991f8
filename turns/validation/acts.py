"""Recognise what each clause does. Grammar decides what it can; a fitted model judges the rest."""

import re
import unicodedata
from enum import StrEnum

from turns.validation.clauses import Clause, Stance
from turns.validation.grammar import words


class Act(StrEnum):
    DONE = "done"  # something was done, or is being done
    PROMISE = "promise"
    ASK = "ask"
    OFFER = "offer"
    DENIAL = "denial"
    CONDITION = "condition"
    ECHO = "echo"  # repeats what the customer said or wants
    COURTESY = "courtesy"
    STATEMENT = "statement"
    FOREIGN = "foreign"


_BY_STANCE = {
    Stance.ASSERTED: Act.STATEMENT,
    Stance.DENIED: Act.DENIAL,
    Stance.SUPPOSED: Act.CONDITION,
    Stance.ATTRIBUTED: Act.ECHO,
    Stance.QUESTIONED: Act.ASK,
}


def recognise(clause: Clause) -> Act:
    grammar = clause.grammar
    if grammar.presupposed.search(clause.text) or grammar.done.search(clause.asserted):
        return Act.DONE
    if grammar.promised_by_denial.search(clause.text):
        return Act.PROMISE
    if grammar.promised.search(clause.asserted) and not grammar.harmless_future.search(clause.text):
        if clause.stance is not Stance.DENIED:
            return Act.OFFER if grammar.on_your_yes.search(clause.sentence) else Act.PROMISE
    if grammar.offer.search(clause.text) and clause.stance is not Stance.DENIED:
        return Act.OFFER
    if grammar.request.search(clause.text):
        return Act.ASK
    return _BY_STANCE[clause.stance]
