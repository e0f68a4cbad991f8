"""Mistakes in a playbook's YAML or schema. `FormatReason` says what is wrong, and `FormatFix` what to do."""

from enum import nonmember

from turns.core.reasons.reason import Catalogue, gettext_noop


class FormatReason(Catalogue):
    area = nonmember("format")

    UNCLOSED_QUOTE = gettext_noop("this quote is not closed")
    MAPPING = gettext_noop("keys with values")
    TEXT = gettext_noop("one text")
    OTHER_NAME = gettext_noop("this is a draft of `%(draft)s`, but it is named `%(name)s`")
    TOO_LONG_WITH_ALIASES = gettext_noop(
        "with its aliases written out, the playbook is over %(limit)s characters"
    )
    UNKNOWN_ALIAS = gettext_noop("the alias %(alias)s has no finished anchor before it")
    KEY_TWICE = gettext_noop("%(key)s is given twice, first on line %(line)s")
    KEY_NOT_TEXT = gettext_noop("a key must be plain text")
    FALSE_COMMENT = gettext_noop("%(text)s is read as a comment and would be left out")
    UNSTORABLE_ESCAPE = gettext_noop("an escape here stands for NUL or half a character")
    TAG = gettext_noop("%(text)s is read as a YAML tag, and playbooks have none")
    TOO_DEEP = gettext_noop("this is nested more than %(limit)s levels deep")
    TOO_MANY_VALUES = gettext_noop("the playbook has over %(limit)s values")
    UNREADABLE = gettext_noop("the YAML cannot be read from here on: %(why)s")
    SECOND_DOCUMENT = gettext_noop("a second YAML document starts here")
    EMPTY_PLAYBOOK = gettext_noop("the playbook is empty")
    CONTROL_CHARACTER = gettext_noop("the control character U+%(code)s is not allowed")
    TOO_LONG = gettext_noop("the playbook is over %(limit)s characters")
    NOT_UTF8 = gettext_noop("the file is not UTF-8")
    NOT_YAML = gettext_noop("this is not valid YAML: %(why)s")
    BACKSLASH = gettext_noop("a backslash in double quotes starts an escape")
    ODD_SPACE = gettext_noop("YAML does not count no-break or full-width spaces as spaces")
    TAB = gettext_noop("YAML does not allow a tab here")
    COLON_IN_TEXT = gettext_noop("a colon inside this text is read as the end of a key")
    TEXT_AFTER_QUOTE = gettext_noop("this text goes on after its closing quote")
    TEMPLATE_AS_MAPPING = gettext_noop("a template that starts with `{` is read as a mapping")
    FULL_WIDTH_COLON = gettext_noop("this key ends in a full-width colon")
    CODE_FENCE = gettext_noop("this is a Markdown code fence")
    TAKES = gettext_noop("%(subject)s takes %(wanted)s, not %(given)s")
    TAKES_NO_MAPPING = gettext_noop("%(subject)s takes %(wanted)s, not keys with values")
    VALUE_NOT_VALID = gettext_noop("%(value)s is not valid%(role)s")
    VALUE_NOT_ALLOWED = gettext_noop("%(value)s is not allowed%(role)s")
    FOR_KEY = gettext_noop(" for %(subject)s")
    TOO_FEW = gettext_noop("%(subject)s has too few entries")
    EMPTY = gettext_noop("%(subject)s is empty")
    MISSING = gettext_noop("%(subject)s is missing")
    NOT_A_STEP = gettext_noop("this is not a step")
    NOT_A_KIND_OF_STEP = gettext_noop("%(key)s is not a kind of step")
    NESTED_ROUTINE = gettext_noop("a routine cannot use another routine")
    UNKNOWN_KEY = gettext_noop("unknown key %(key)s")
    NOT_VALID = gettext_noop("%(subject)s is not valid")
    A_PLAYBOOK = gettext_noop("a playbook")
    STEP_OF_TWO_KINDS = gettext_noop("this step has two kinds")
    BAD_CURRENCY = gettext_noop("name a currency by its code, such as USD or CNY")
    BAD_TIMEZONE = gettext_noop("name a time zone such as America/New_York or Asia/Shanghai")
    BAD_DURATION = gettext_noop("write a length of time such as 30s, 15m, 4h or 2d")
    BAD_HOURS = gettext_noop("write hours within one day, such as 09:00-17:30 or 22:00-24:00")
    BAD_DAYS = gettext_noop("name a day or a run of days, such as sat or mon-fri")
    EXAMPLES_OR_COMPENSATES = gettext_noop(
        "a task has either `examples`, by which customers ask for it, or `compensates`"
    )
    PUBLIC_WRITE = gettext_noop("only a tool that reads can be `public`")
    UNIT_WITHOUT_NUMBER = gettext_noop("only a fact of the type `number` has a `unit`")
    ASK_AGAIN_AND_HAND_OVER = gettext_noop("a condition has either `ask_again` or `hand_over`")


class FormatFix(Catalogue):
    area = nonmember("format_fix")

    SENTENCE = gettext_noop("%(text)s.")
    BOTH = gettext_noop("%(first)s %(second)s")
    DID_YOU_MEAN = gettext_noop("Did you mean %(text)s?")
    CHOOSE_FROM = gettext_noop("Choose from %(names)s.")
    CLOSE_QUOTE = gettext_noop("Add the closing quote at the end of the text.")
    FILL_OR_REMOVE = gettext_noop("An empty key counts as left out: give it a value, or remove it.")
    AT_LEAST = gettext_noop("It should be greater than or equal to %(limit)s.")
    AT_MOST = gettext_noop("It should be less than or equal to %(limit)s.")
    SHORTEN = gettext_noop("It should have at most %(limit)s characters.")
    KEEP_NAME = gettext_noop("Write `name: %(name)s`, or start a new playbook with this text.")
    USE_ROUTINES = gettext_noop("Share steps through `routines` instead.")
    DEFINE_ANCHOR = gettext_noop("Define the anchor first, or put the text in quotes.")
    REMOVE_OR_RENAME = gettext_noop("Remove or rename one of them.")
    QUOTE_BRACKETS = gettext_noop(
        "Put a text that starts with `{` or `[` in quotes. A placeholder has single braces."
    )
    QUOTE_HASH = gettext_noop(
        "Put the text in quotes, or two spaces before a comment's `#` and one after it."
    )
    TYPE_CHARACTER = gettext_noop("Type the character itself.")
    QUOTE_TAG = gettext_noop("Put a value that starts with `!` in quotes.")
    CHECK_NESTING = gettext_noop("Check the indentation and the brackets.")
    SPLIT = gettext_noop("Split it in two.")
    CHECK_ESCAPES = gettext_noop("Check its backslash escapes and any `%%YAML` line.")
    KEEP_ONE_DOCUMENT = gettext_noop("Keep one playbook in a file, and remove this `---`.")
    START_PLAYBOOK = gettext_noop("Start with `format: 1`, `name`, `language` and `tasks`.")
    REMOVE_CHARACTER = gettext_noop("Remove it, and save the file with the encoding UTF-8.")
    SHARE_OR_SPLIT = gettext_noop("Share steps through `routines`, or split it in two.")
    SAVE_AS_UTF8 = gettext_noop("Save it again with the encoding UTF-8.")
    CHECK_LINE = gettext_noop("Check the indentation, quotes and colons here and on the line before.")
    CLOSE_BRACKET = gettext_noop(
        "Close the bracket, and put quotes round any text inside with `,`, `: `, `[` or `{`."
    )
    USE_SINGLE_QUOTES = gettext_noop("Use single quotes round a text with backslashes.")
    RETYPE = gettext_noop("Retype them.")
    USE_SPACES = gettext_noop("Use spaces.")
    QUOTE_TEXT = gettext_noop("Put the text in quotes.")
    USE_OTHER_QUOTES = gettext_noop("Put the other kind of quotes round the whole of it.")
    QUOTE_TEMPLATE = gettext_noop("Put the whole template in quotes.")
    WRITE_COLON = gettext_noop("Write `:` and a space.")
    REMOVE_FENCES = gettext_noop("Remove it, and the one at the end.")
    WRITE_MAPPING = gettext_noop("Write `key: value` lines, with a space after each colon and no dash.")
    WRITE_LIST = gettext_noop("Write `[one, two]`, or start each entry with a dash.")
    GIVE_TEXT = gettext_noop("Give one text, in quotes if it starts with `[`.")
    QUOTE_COLON = gettext_noop(
        "Put a text that has `: ` in quotes, and start each entry of a list with a dash."
    )
    GIVE_AT_LEAST = gettext_noop("Give it at least %(limit)s.")
    GIVE_VALUE = gettext_noop("Give it a value.")
    FILL_IN = gettext_noop("Fill it in, or write %(empty)s.")
    ADD_HERE = gettext_noop("Add it here.")
    GIVE_STEP_KEY = gettext_noop("Give it one of the keys %(keys)s.")
    MOVE_DO_STEPS = gettext_noop("Put both `do` steps in the task.")
    REMOVE = gettext_noop("Remove it.")
    OTHERWISE_REMOVE = gettext_noop("Otherwise remove it.")
    REMOVE_OR_QUOTE = gettext_noop(
        "Remove it. If it is the rest of a text with a comma, put that text in quotes."
    )
    DASH_EACH_STEP = gettext_noop("Start each step with a dash of its own.")
    WRITE_DECIMAL = gettext_noop("Write digits with an optional point, such as `1200.50`.")
    WRITE_WHOLE_NUMBER = gettext_noop("Write a whole number.")
    WRITE_FLAG = gettext_noop("Write `true` or `false`.")
    USE_COUNTRY_CODE = gettext_noop("Use a country's two capitals, such as `US` or `CN`.")
    USE_CAPITALS = gettext_noop("A reason code is in capitals, such as `TOO_LATE`.")
    USE_LOWER_CASE = gettext_noop("Use lower-case letters, digits and underscores, starting with a letter.")
