"""Run conversations while real processes are killed, and check them against the shop's ledger."""
