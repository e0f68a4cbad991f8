"""The turn page: what happened in one turn, built from what each stage stored."""
