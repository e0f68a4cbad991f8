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
