"""Has a language model, or anyone at a shell, play customers from their stories."""
