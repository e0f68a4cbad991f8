from turns.channels import mail, slack, webhook

CHANNELS = {"webhook": webhook.CHANNEL, "slack": slack.CHANNEL, "email": mail.CHANNEL}
