from datetime import date

from turns.contracts.extraction import Extraction, Understanding
from turns.contracts.state import State
from turns.grounding import evidence_check
from turns.playbook.grammar import Playbook
from turns.readers.interface import ReaderContext


def check(
    extraction: Extraction, text: str, state: State, playbook: Playbook, today: date, input_number: int
) -> Understanding:
    context = ReaderContext(text, state, playbook, today)
    return evidence_check.check(extraction, context.message, context.baseline, input_number)
