"""The language model, the sentence encoder, a playbook's tools and its help articles."""
