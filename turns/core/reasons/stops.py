"""Why a request, an input or a write stopped, and why writes are paused."""

from enum import nonmember

from turns.core.reasons.reason import Catalogue, gettext_noop


class StopReason(Catalogue):
    area = nonmember("stop")

    ARGUMENT_MISSING = gettext_noop("%(name)s has no value")
    ARGUMENT_NOT_BOOLEAN = gettext_noop("%(name)s must be true or false")
    ARGUMENT_NOT_AN_OPTION = gettext_noop("%(name)s must be one of: %(options)s")
    ARGUMENT_BELOW_MINIMUM = gettext_noop("%(name)s must be at least %(limit)s")
    ARGUMENT_ABOVE_MAXIMUM = gettext_noop("%(name)s must be at most %(limit)s")
    ARGUMENT_NOT_A_NUMBER = gettext_noop("%(name)s must be a number")
    ARGUMENT_NOT_TEXT = gettext_noop("%(name)s must be a text")
    ARGUMENT_NOT_A_DATE = gettext_noop("%(name)s must be a date, written as 2031-03-05")
    ARGUMENT_NOT_A_RECORD = gettext_noop("%(name)s must be a record with no other fields than: %(fields)s")
    CONDITION_NOT_BOOLEAN = gettext_noop("%(name)s is neither true nor false")
    NO_USABLE_OUTPUT = gettext_noop("%(name)s has no usable output and no template")
    UNCONFIRMED_WRITE = gettext_noop("no confirm step applied before this write")
    REFUSED_REPEATEDLY = gettext_noop("%(count)s values were refused")
    TOOL_UNREACHABLE = gettext_noop("%(tool)s gave no answer %(count)s times")
    INPUT_FAILED = gettext_noop("It failed %(count)s times (%(why)s).")
    JOB_FAILED = gettext_noop("its job failed %(count)s times (%(why)s)")
    WORKER_DIED = gettext_noop("the worker died")
    CONFIRMED_BEFORE_RESTORE = gettext_noop(
        "The write was not sent: it was confirmed before a restore, and may have been sent since."
    )
    WRITE_NOT_SENT = gettext_noop("The write was not sent: %(why)s.")
    RESTORED_WITH_OPEN_WORK = gettext_noop(
        "The database was restored from a backup. What was about to be done here may have been done since."
    )
    DATABASE_RESTORED = gettext_noop("the database was restored from a backup")
    RESTORE_FINISHED = gettext_noop("restored from a backup")
    RESTORE_UNFINISHED = gettext_noop("a restore is unfinished")
    ERASURE_KEY_LOST = gettext_noop(
        "the secret key has changed, so erased conversations' totals and holds no longer count. "
        "Run `warrant migrate` with WARRANT_OLD_SECRET_KEY before resuming"
    )
    FACT_MISSING = gettext_noop("{%(path)s} has no value")
    FACT_WRONG_TYPE = gettext_noop("{%(path)s} is not a %(type)s")
    FACT_IS_RECORD = gettext_noop("{%(path)s} is a whole record; name one of its fields")
    OPTION_FIELD_MISSING = gettext_noop("an option of the %(slot)s has no field %(field)s")
    OPTION_INVALID = gettext_noop("an option of %(slot)s is no %(target)s: %(why)s")
    NOT_A_LIST = gettext_noop("`%(source)s` is not a list of at most %(limit)s entries")
    TOO_MANY_LOOKUPS = gettext_noop("`%(source)s` has over %(limit)s entries to look up")
    EXPRESSION_NOT_BOOLEAN = gettext_noop("`%(source)s` is neither true nor false")
    NUMBER_TOO_PRECISE = gettext_noop("%(number)s has too many digits to compare exactly")
    TOO_MANY_WRONG_CODES = gettext_noop("%(count)s wrong codes were entered")
    TOO_MANY_CODES = gettext_noop("%(count)s codes were asked for")
