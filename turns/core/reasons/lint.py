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
    KIND_SLOT = gettext_noop("slot")
    KIND_PERMISSION = gettext_noop("permission")
    KIND_FACT = gettext_noop("fact")
    KIND_RESULT = gettext_noop("result")
    KIND_GENERATED = gettext_noop("generated result")
    KIND_BUILT_IN = gettext_noop("built-in name")
    KIND_TASK = gettext_noop("task")
    KIND_ROUTINE = gettext_noop("routine")
    KIND_PHRASE = gettext_noop("phrase")
    KIND_TOOL = gettext_noop("tool")
    KIND_NAME = gettext_noop("name")
    KIND_FUNCTION = gettext_noop("function")
    KIND_PLACEHOLDER = gettext_noop("placeholder")
    FIELD_QUESTION = gettext_noop("a field's question")
    FACT_CIRCULAR = gettext_noop("the fact `%(name)s` is circular: %(circle)s")
    FACT_TOO_DEEP = gettext_noop("the fact `%(name)s` rests on a chain of more than %(limit)s facts")
    CONSTANT_OF_OTHER_TYPE = gettext_noop("%(text)s is not of the type `%(type)s`")
    SHOW_WITHOUT_LIST = gettext_noop("`show` is for a list, and this fact has `text` or a `type`")
    FACT_HAS = gettext_noop("the fact `%(name)s` has %(keys)s")
    BOTH_VALUE_AND_TEXT = gettext_noop("both `value` and `text`")
    NEITHER_VALUE_NOR_TEXT = gettext_noop("neither `value` nor `text`")
    PATTERN_MATCHES_NOTHING = gettext_noop("the pattern can match an empty text")
    BAD_PATTERN = gettext_noop("the pattern is not valid RE2: %(why)s")
    NO_PATTERN = gettext_noop("an `id` slot needs a `pattern`")
    MIN_ABOVE_MAX = gettext_noop("`min` (%(min)s) is above `max` (%(max)s)")
    KEY_OF_OTHER_TYPE = gettext_noop("`%(key)s` does not fit the type `%(type)s`")
    NO_OPTIONS = gettext_noop("a `choice` slot needs `options`")
    NAME_TAKEN = gettext_noop("`%(name)s` is already a %(kind)s")
    RESERVED_NAME = gettext_noop("`%(name)s` is a reserved word in conditions")
    NOT_A_PLACEHOLDER = gettext_noop("%(text)s is not a placeholder")
    PLACEHOLDER_NOT_ALLOWED = gettext_noop("%(holder)s cannot use %(placeholder)s")
    ONLY_IN_APPROVAL = gettext_noop("`%(name)s` is known only in approval rules")
    ARGUMENT_WITHOUT_SOURCE = gettext_noop("the argument `%(name)s` of `%(tool)s` has no source")
    NO_SUCH_ARGUMENT = gettext_noop("`%(tool)s` has no argument `%(name)s`")
    WRONG_EFFECT = gettext_noop("`%(tool)s` is a %(effect)s tool, and this step is a `%(step)s`")
    ASKS_UNCOLLECTED = gettext_noop("`ask` names `%(name)s`, which this step does not collect")
    PERMISSION_WITHOUT_QUESTION = gettext_noop("the permission `%(name)s` is collected but has no question")
    KIND_TOPIC = gettext_noop("slot or permission")
    TOTAL_WITHOUT_AMOUNT = gettext_noop("`%(name)s` needs the write's `amount`")
    KIND_REQUEST_SLOT = gettext_noop("slot of a request")
    VOUCHED_WITHOUT_IDENTITY = gettext_noop(
        "this write needs a vouched identity, and the playbook names none"
    )
    THE_PHRASE = gettext_noop("the phrase `%(name)s`")
    A_COURTESY = gettext_noop("a courtesy")
    AN_ANSWER = gettext_noop("an answer")
    FACT_TEXT = gettext_noop("a fact's `text`")
    COMPENSATED_TWICE = gettext_noop("`%(task)s` compensates `%(tool)s` already")
    KIND_WRITE_TOOL = gettext_noop("tool that writes")
    EMAIL_SUBJECT = gettext_noop("an e-mail's subject")
    KIND_EMAIL_SLOT = gettext_noop("slot for an e-mail address")
    UNKNOWN = gettext_noop("unknown %(kind)s %(name)s")
    KEY_DOES_NOT_APPLY = gettext_noop("`%(key)s` cannot be used with `%(name)s`")
    SAME_LABEL = gettext_noop("Another choice in the same list is also labelled “%(label)s”")
    PLACEHOLDER_IN_LABEL = gettext_noop("A choice's label is shown as written, so it takes no placeholder")
    OFFER_AFTER_NO_REFUSAL = gettext_noop("`offer` does not go together with `ask_again` or `hand_over`")
    COLLECTED_WITHOUT_FILLED = gettext_noop("`%(name)s` fills `%(filled)s`, and is collected without it")
    FILLS_WRONG_SLOT = gettext_noop("`fills` names `%(name)s`, which is not a request's slot of another type")
    FOR_EACH_NOT_MANY = gettext_noop("`for_each` names `%(name)s`, which is not a pick with `many: true`")
    FILLS_WITH_GATE = gettext_noop("a pick that `fills` another slot has no `gate`")
    KEYS_CLASH = gettext_noop("`%(first)s` and `%(second)s` do not go together")
    OPTIONS_READ_ALIKE = gettext_noop("every option would read the same")
    PICK_WITHOUT_SHOW = gettext_noop("options that have an `id` need `show`")
    PICK_WITH_SHORTHAND = gettext_noop("a pick has no `shorthand`")
    PICK_WITH_SCOPE = gettext_noop("a pick belongs to the request whose lookup found its options")
    PICK_WITHOUT_FROM = gettext_noop("a `pick` slot needs `from`")
    PICK_NOT_EDITABLE = gettext_noop("`%(name)s` is a pick, which an approver cannot edit")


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
    ADD_UNDER = gettext_noop("A new one goes under `%(section)s`.")
    BREAK_CIRCLE = gettext_noop("Work one of them out from slots or results instead.")
    JOIN_FACTS = gettext_noop("Join some of them into one expression.")
    WRITE_CONSTANT = gettext_noop("Write it like `%(example)s`, or remove `type`.")
    GIVE_A_LIST = gettext_noop("Give it only a `value` that is a list.")
    GIVE_VALUE_OR_TEXT = gettext_noop("Give `value` for an expression or `text` for a constant.")
    REQUIRE_A_CHARACTER = gettext_noop("Use `+` or a count in place of `*` or `?`.")
    CHECK_PATTERN = gettext_noop("Check its brackets. RE2 has no look-around and no back-references.")
    ADD_PATTERN = gettext_noop("Add one, such as `pattern: 'A[0-9]{6}'`.")
    SWAP_BOUNDS = gettext_noop("No value would fit: swap them or change one.")
    REMOVE_OR_RETYPE = gettext_noop("Remove it, or use the type %(types)s.")
    LIST_OPTIONS = gettext_noop(
        "List each value with other ways to say it, such as `options: {small: [little]}`."
    )
    RENAME = gettext_noop("Give the %(kind)s another name.")
    WRITE_NAME_OR_FIELD = gettext_noop(
        "Write `{name}` or `{name.field}`. Work anything else out under `facts`."
    )
    NO_PLACEHOLDERS = gettext_noop("It has no placeholders: write the words out.")
    PLACEHOLDERS_ARE = gettext_noop("It can use %(placeholders)s.")
    USE_IN_APPROVAL = gettext_noop("Use it in the `when` of a rule under `approval`.")
    DEFINE_OR_QUOTE = gettext_noop(
        "%(define)s If it is meant as text, put it in quotes inside the expression."
    )
    GIVE_ARGUMENT = gettext_noop("Give it under `with`, or define a slot or fact of that name.")
    ADD_ARGUMENT = gettext_noop("A new one goes under the tool's `arguments`.")
    MATCH_EFFECT = gettext_noop("Use a `%(effect)s` step, or correct the tool's `effect`.")
    ADD_ASK = gettext_noop("Give it an `ask`, under `permissions` or on this step.")
    ADD_AMOUNT = gettext_noop("Add `amount` to this step.")
    LIST_IDENTITY = gettext_noop("List the slots that identify a customer under `identity`.")
    SEE_PHRASES = gettext_noop("The reference lists the standard phrases.")
    NEEDS_EMAIL_SLOT = gettext_noop("It needs `type: email` and `scope: conversation`.")
    DEFINE = gettext_noop(
        "Define it under `slots`, `permissions` or `facts`, or as a step's result with `as`."
    )
    WRITE_ONE_OF = gettext_noop("Write `{one_of: [%(filled)s, %(name)s]}`.")
    FILTER_FROM = gettext_noop("Filter `from`, and test `%(name)s` in a `gate` step.")
    KEEP_ONE = gettext_noop("Keep one of them.")
    USE_THIS = gettext_noop("Use a field of `this`.")
    GIVE_SHOW = gettext_noop('Say how one reads, such as `show: "{this.name}"`.')
    USE_CALLED = gettext_noop("Name its options under `called`.")
    REMOVE_KEY = gettext_noop("Remove `%(key)s`.")
    REWORD_LABEL = gettext_noop("Reword the label.")
    REMOVE_SCOPE = gettext_noop("Remove `scope`.")
    GIVE_FROM = gettext_noop("Give the list of options, such as `from: booking.rooms`.")
    APPROVER_CAN_ASK = gettext_noop("The approver can ask the customer instead.")
    REMOVE_OR_USE_PICK = gettext_noop("Remove it, or use the type `pick`.")
