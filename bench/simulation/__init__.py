"""The real runner and store under a fake clock, with every fault drawn from a seed."""
