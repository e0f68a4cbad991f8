from turns.channels.mail import smtp
from turns.channels.slack import transport
from turns.channels.webhook.transport import CHANNEL

CHANNELS = {"webhook": CHANNEL, "slack": transport.CHANNEL, "email": smtp.CHANNEL}
