from datetime import date

from turns.core.contracts.extraction import Extraction
from turns.core.contracts.state import State
from turns.core.playbook.model import Playbook
from turns.core.readers.interface import ReaderContext
from turns.core.readers.rule_reader import read_by_rules


def extract(text: str, state: State, playbook: Playbook, today: date) -> Extraction:
    return read_by_rules(ReaderContext(text, state, playbook, today))
