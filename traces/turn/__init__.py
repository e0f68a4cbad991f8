"""What happened in one turn, read from what each stage stored."""
