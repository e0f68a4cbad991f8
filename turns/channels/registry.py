from turns.channels.chatwoot import transport as chatwoot
from turns.channels.interface import DeliveryResult, OutboundMessage
from turns.channels.mail import smtp
from turns.channels.slack import transport as slack
from turns.channels.webhook import transport as webhook
from turns.core.contracts.statuses import AttemptStatus
from turns.core.reasons.deliveries import DeliveryReason
from turns.store.models import Destination

CHANNELS = {
    "webhook": webhook.CHANNEL,
    "slack": slack.CHANNEL,
    "email": smtp.CHANNEL,
    "chatwoot": chatwoot.CHANNEL,
}


def send(destination: Destination, message: OutboundMessage) -> DeliveryResult:
    if destination.is_undecryptable:
        return DeliveryResult(AttemptStatus.FAILURE, DeliveryReason.UNDECRYPTABLE(), unavailable=True)
    return CHANNELS[destination.channel].send(destination, message)
