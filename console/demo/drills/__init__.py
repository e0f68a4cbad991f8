"""Conversations played through the real pipeline with a planted fault, for diagnosis to find."""
