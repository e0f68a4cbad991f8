"""The pages on which staff load and search help articles."""
