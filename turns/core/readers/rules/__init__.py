"""Hand-written rules that read a message without a model. `pipeline` runs them in order."""
