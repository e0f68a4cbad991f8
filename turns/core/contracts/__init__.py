"""Frozen records that pass between the stages of a turn and are stored."""
