from turns.channels.mail import smtp
from turns.channels.slack import transport as slack
from turns.channels.webhook import transport as webhook

CHANNELS = {"webhook": webhook.CHANNEL, "slack": slack.CHANNEL, "email": smtp.CHANNEL}
