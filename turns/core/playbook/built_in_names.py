"""The names that expressions and templates can read without the playbook defining them."""

NOW = "now"
DECLINED = "declined"
DESCRIBED = "described"  # the request came with words that may describe a record
EARLIER_WRITES = "earlier_writes"
SHARED = "shared"
IN_EVERY_STEP = ("today", NOW, "conversation", DECLINED, DESCRIBED, EARLIER_WRITES, SHARED)

THIS = "this"  # the option or the entry that is being shown or tested
EACH = "each"  # the current entry of a `for_each`
RUNNING_TOTAL = "running_total"  # in an approval rule
REPAIRED = "repaired"  # in a task that `compensates`
ARGUMENTS = "arguments"  # of an outside agent's call

BUILT_IN = (*IN_EVERY_STEP, THIS, EACH, RUNNING_TOTAL, REPAIRED, ARGUMENTS)
# A playbook may define one of these itself, which hides the built-in one.
HIDEABLE = (NOW, DESCRIBED, EARLIER_WRITES, SHARED, ARGUMENTS)
