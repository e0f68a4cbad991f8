"""Why an expression cannot be loaded or evaluated. These quote the expression, never a value that it read."""

from enum import nonmember

from turns.core.reasons.reason import Catalogue, gettext_noop


class ExpressionReason(Catalogue):
    area = nonmember("expression")

    TOO_LONG = gettext_noop("it is over %(length)s characters or %(depth)s brackets deep")
    TOO_MANY_OPERATORS = gettext_noop("it has over %(limit)s operators in a row")
    TOO_MANY_LOOPS = gettext_noop("it has more than %(limit)s loops inside each other")
    UNEXPECTED = gettext_noop("it does not parse: `%(text)s` is not expected at character %(position)s")
    UNFINISHED = gettext_noop("it does not parse: it ends too soon")
    BAD_ESCAPE = gettext_noop("`%(text)s` is not an escape; double the backslash, or put r before the quotes")
    UNSUPPORTED_LITERAL = gettext_noop(
        "`%(text)s` is bytes or an unsigned number, and playbooks have neither"
    )
    BAD_MACRO = gettext_noop("`%(name)s` is written as in `%(example)s`")
    INEXACT = gettext_noop(
        "+, -, *, / and %% are not exact on numbers: use sum([a, b]), minus(a, b) or times(a, b)"
    )
    OPERANDS_UNKNOWN = gettext_noop(
        "`%(source)s` may be arithmetic on numbers, which is not exact: use sum([a, b]) or minus(a, b),"
        " or put timestamp() or string() round one side"
    )
    WRONG_TYPES = gettext_noop("in `%(source)s`, `%(name)s` does not work on %(types)s")
    NOT_YET_A_TIME = gettext_noop("`%(source)s` comes from JSON, which has no timestamps or durations")
    NEVER_EQUAL = gettext_noop("`%(source)s` compares %(left)s with %(right)s, which are never equal")
    NOT_AN_OPTION = gettext_noop("`%(source)s` is never `%(text)s`; it is one of: %(options)s")
    WRONG_TYPE = gettext_noop("`%(source)s` is %(found)s where %(wanted)s is needed")
    NO_FIELD = gettext_noop("there is no field '%(name)s'")
    UNDECLARED_FIELD = gettext_noop("`%(source)s` has no field `%(name)s`; it has: %(fields)s")
    HAS_NO_FIELDS = gettext_noop("`%(source)s` has no field `%(name)s`: it is %(found)s")
    NO_ENTRY = gettext_noop("there is no entry `%(source)s`")
    REPEATED_KEY = gettext_noop("`%(source)s` has a key twice")
    UNKNOWN_NAME = gettext_noop("`%(name)s` has no value")
    UNKNOWN_FUNCTION = gettext_noop("there is no function %(name)s")
    FAILED = gettext_noop("`%(source)s` failed: %(why)s")
    NOT_A_NUMBER = gettext_noop("the value is not a number")
    NOT_A_TIMESTAMP = gettext_noop(
        "the text is not a date or time such as 2026-03-01 or 2026-03-01T14:30:00Z"
    )
    NO_OFFSET = gettext_noop("a tool's expressions have no time zone; keep the text, and read it in a fact")
    NOT_A_DURATION = gettext_noop("the text is not a duration such as 90m or 720h; the longest unit is h")
    NOT_A_TIME_ZONE = gettext_noop("the text is not a time zone such as Asia/Shanghai or +08:00")
    NOT_A_PATTERN = gettext_noop("the pattern is not a valid RE2 regular expression")
    ZONE_LEFT_OUT = gettext_noop("`%(source)s` counts in UTC: write `%(name)s(timezone())` for local time")
    OUT_OF_RANGE = gettext_noop("the value is out of range")
    EMPTY_LIST = gettext_noop("the list is empty")
    MIXED_LIST = gettext_noop("the list has an entry of the wrong type")
    TOO_MUCH_WORK = gettext_noop("it takes over %(limit)s steps")

    TYPE_ANY = gettext_noop("any value")
    TYPE_NULL = gettext_noop("a null value")
    TYPE_FLAG = gettext_noop("true or false")
    TYPE_NUMBER = gettext_noop("a number")
    TYPE_TEXT = gettext_noop("a text")
    TYPE_LIST = gettext_noop("a list")
    TYPE_RECORD = gettext_noop("a record")
    TYPE_TIMESTAMP = gettext_noop("a timestamp")
    TYPE_DURATION = gettext_noop("a duration")
    NO_ARGUMENTS = gettext_noop("no arguments")
    TWO_TYPES = gettext_noop("%(first)s and %(second)s")
