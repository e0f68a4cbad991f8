"""The default reader's steps, which apply the parsers and classifiers. `pipeline` runs them in order."""
