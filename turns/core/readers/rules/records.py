"""Read the entries of a `records` slot, so that no other slot takes their names and dates."""

from turns.core.parsing.records import records_in, records_slot_for
from turns.core.readers.rules.scan import MessageScan


def read_records(message: MessageScan) -> None:
    if (slot := records_slot_for(message)) and (finding := records_in(message, slot)):
        message.claim(finding.kind, finding.span, slot, finding.value)
