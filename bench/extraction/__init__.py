"""Precision and recall of the values that grounding accepts, on public dialogues."""
