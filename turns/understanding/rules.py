from datetime import date

from turns.contracts.extraction import Extraction
from turns.contracts.state import State
from turns.playbook.grammar import Playbook
from turns.readers.interface import ReaderContext
from turns.readers.rule_reader import read_by_rules


def extract(text: str, state: State, playbook: Playbook, today: date) -> Extraction:
    return read_by_rules(ReaderContext(text, state, playbook, today))
