"""Why something was refused, stopped or failed: a code with parameters, and one catalogue for each area.

To add a reason, add a line to its catalogue and call it: `InputReason.NO_SUCH_PERMISSION(name=name)`.
"""
