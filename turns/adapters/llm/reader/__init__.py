"""The language model as a reader: its prompt, its labels and the options that it picks from."""
