"""Mistakes in a playbook. `LintReason` says what is wrong, and `LintFix` what to do about it."""

from enum import nonmember

from turns.core.reasons.reason import Catalogue, gettext_noop


class LintReason(Catalogue):
    area = nonmember("lint")

    BAD_EXPRESSION = gettext_noop("%(source)s cannot be used: %(why)s")
    NOT_A_SHAPE = gettext_noop(
        "%(path)s must be text, number, flag, any, a list of one shape, or fields that each have a shape"
    )
    FIELD_NOT_KEPT = gettext_noop("`returns` has the field `%(name)s`, which `keep` leaves out")
    NO_FIELDS = gettext_noop("a `records` slot needs `fields`")
    BAD_FIELD_TYPE = gettext_noop("a field cannot have the type `%(type)s`")
    EARLIER_WRITES_MISPLACED = gettext_noop(
        "`earlier_writes` is known only in approval rules, and in the conditions of a gate ahead of a write"
    )
    ALWAYS_CHANGES = gettext_noop("%(source)s changes on every input, so no yes or lookup would stay valid")


class LintFix(Catalogue):
    area = nonmember("fix")

    WRITE_CEL = gettext_noop("Conditions are CEL: `==`, `!=`, `&&`, `||`, `!`, and texts in quotes.")
    CONVERT = gettext_noop(
        "Write numbers without quotes, and convert a text with `number(…)` or `timestamp(…)`."
    )
    COMPARE = gettext_noop("Compare it with something, as in `total > 0` or `note != null`.")
    CHECK_FIELD = gettext_noop("Correct the name, or the tool's `returns` or `keep`.")
    SEE_FUNCTIONS = gettext_noop("The reference lists the functions.")
    WRITE_PLACEHOLDER = gettext_noop("Write `{%(name)s}`.")
    DESCRIBE_KEPT = gettext_noop("`returns` describes what is left after `keep`.")
    LIST_FIELDS = gettext_noop("Give each a `type`, a `label` and an `ask`. The first one names the entry.")
    USE_TYPE = gettext_noop("Use one of: %(types)s.")
    GATE_BEFORE_WRITE = gettext_noop(
        "Use it directly in a `require`, after the steps that provide the write's `resource`."
    )
    COMPARE_TIME = gettext_noop("Compare `now` with something, or use `today`.")
