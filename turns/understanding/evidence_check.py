from datetime import date

from turns.core.contracts.extraction import Extraction, Understanding
from turns.core.contracts.state import State
from turns.core.grounding import evidence_check
from turns.core.playbook.model import Playbook
from turns.core.readers.interface import ReaderContext


def check(
    extraction: Extraction, text: str, state: State, playbook: Playbook, today: date, input_number: int
) -> Understanding:
    context = ReaderContext(text, state, playbook, today)
    return evidence_check.check(extraction, context.message, context.baseline, input_number)
