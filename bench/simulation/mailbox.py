"""The mail server through which codes reach customers."""

import re

from bench.simulation.faults import Faults
from bench.simulation.record import Mail, Record
from turns.channels.interface import NO_ANSWER, DeliveryResult, OutboundMessage
from turns.core.contracts.statuses import AttemptStatus
from turns.store.models import Destination

_CODE = re.compile(r"\b\d{6}\b")


def send_mail(record: Record, faults: Faults, _: Destination, message: OutboundMessage) -> DeliveryResult:
    faults.boundary()
    if faults.occurs("mail server down", 0.1):
        return DeliveryResult(AttemptStatus.FAILURE, "SMTP 421", unavailable=True)
    if faults.occurs("mail lost", 0.1):
        return NO_ANSWER
    [code] = _CODE.findall(message.body)
    record.mail.append(Mail(message.to, code, faults.workers[-1], faults.now))
    faults.boundary()
    return DeliveryResult(AttemptStatus.SUCCESS, "SMTP 250")
