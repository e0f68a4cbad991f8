"""Words a reply from its parts and their facts, and from nothing else."""
