"""The language model as a reader: its prompt, its labels, and the merge with the rules' reading."""
