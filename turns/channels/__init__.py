"""One folder for each way in or out: the API, webhooks, e-mail and Slack. `delivery` serves them all."""
