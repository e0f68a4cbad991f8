"""Mistakes in how a playbook's tasks would run. `TaskReason` says what is wrong, and `TaskFix` what to do."""

from enum import nonmember

from turns.core.reasons.reason import Catalogue, gettext_noop


class TaskReason(Catalogue):
    area = nonmember("task")

    RECORD_OF_ANYONE = gettext_noop(
        "the task `%(task)s` uses a record that `%(tool)s` finds by the typed `%(name)s`, which nothing ties "
        "to the customer"
    )
    LABEL_TAKES_REQUEST = gettext_noop(
        "%(example)s would not start the task `%(task)s`: it is read as being about the label %(phrase)s"
    )
    OPTION_TAKES_REQUEST = gettext_noop(
        "%(example)s would not start the task `%(task)s`: it is read as the option %(phrase)s"
    )
    PATTERN_TAKES_WORDS = gettext_noop("the pattern takes ordinary words, such as %(word)s, for ids")
    FACT_GROWS = gettext_noop("the fact `%(name)s` repeats what it reads, to about %(limit)s times its size")
    UNKNOWN_TOOL = gettext_noop("unknown tool `%(name)s`")
    SILENT_END_IF_SKIPPED = gettext_noop(
        "the task `%(task)s` says nothing at its end when its last step is skipped"
    )
    SILENT_END = gettext_noop("the task `%(task)s` says nothing at its end")
    CONFIRM_WITHOUT_WRITE = gettext_noop("this `confirm` has no write after it")
    REPORT_AFTER_CONFIRM = gettext_noop("this `report` comes between a `confirm` and its write")
    CONFIRM_SKIPPABLE = gettext_noop("the only `confirm` for the write `%(tool)s` can be skipped")
    NO_CONFIRM = gettext_noop("the write `%(tool)s` has no `confirm` step of its own before it")
    NEEDED_BY_FACT = gettext_noop("`%(name)s`, which the fact `%(fact)s` needs,")
    MAY_HAVE_NO_VALUE = gettext_noop("%(subject)s may have no value here")
    USED_TOO_EARLY = gettext_noop("%(subject)s is used before any step provides it")
    COLLECT_OF_IT = gettext_noop("a `collect` of it")
    STEP_WITH_AS = gettext_noop("the step with that `as`")
    NO_MEANING_HERE = gettext_noop("%(subject)s has no meaning here")
    ONLY_IN_COMPENSATION = gettext_noop("%(subject)s is known only in a task that `compensates`")
    ASKS_SETTLED_AGAIN = gettext_noop("`ask_again` names `%(name)s`, which was collected before a %(step)s")
    ASKS_UNCOLLECTED_AGAIN = gettext_noop("`ask_again` names `%(name)s`, which no earlier step collects")
    ASKS_PERMISSION_AGAIN = gettext_noop("`ask_again` names the permission `%(name)s`")
    PROVIDED_AFTER_CONFIRM = gettext_noop("%(subject)s is provided only after this write's `confirm`")
    RESULT_TAKEN = gettext_noop("`%(name)s` is already the result of `%(tool)s`")
    TOO_MANY_STEPS = gettext_noop("the task `%(task)s` has over %(limit)s steps")
    WHERE_EACH_IS = gettext_noop("a pick or a `read` that has `for_each`")
    WHERE_THIS_IS = gettext_noop("a pick's `show`, `called` and `gate`, and a fact's `show`")
    NOT_AN_OPTION = gettext_noop("this is not an option of `%(name)s`")
    FIELD_NOT_A_LIST = gettext_noop("the field `%(name)s` is not a list")
    STEP_LACKS_FIELD = gettext_noop("the step has no field `%(name)s`")
    TEMPLATE_LACKS_FIELD = gettext_noop("`template` has nothing for the field `%(name)s`")
    OPTIONS_WITHOUT_CHOICE = gettext_noop("`options` and the type `choice` go together")
    GENERATED_NEEDS_FIELD = gettext_noop("`%(name)s` needs one of its fields here")
    GENERATED_DECIDES = gettext_noop("`%(name)s` is generated text, so it cannot decide this")
    NO_ADDRESS_KEPT = gettext_noop(
        "`%(tool)s` keeps no e-mail address to send a code to, so a person takes over unless the channel "
        "vouches for the customer. Have it return the address, and add `email` to its `keep`."
    )
    NO_ACCOUNT_LOOKUP = gettext_noop(
        "The task `%(task)s` finds no e-mail address to send a code to, so a person takes over unless the "
        "channel vouches for the customer. Make its first lookup one by an identity slot, or add a slot of "
        "type `email` to `identity`."
    )
    IDENTIFIES_WITHOUT_IDENTITY = gettext_noop(
        "a `read` that `identifies` must be one lookup by the customer's identity"
    )
    CANNOT_SERVE = gettext_noop("the task `%(task)s` cannot serve `%(tool)s`")
    SERVED_TWICE = gettext_noop("`%(task)s` serves `%(tool)s` already")
    VETOED = gettext_noop("the validator would veto %(words)s (%(check)s)")
    IN_PHRASE = gettext_noop("in the phrase `%(name)s`, %(what)s")


class TaskFix(Catalogue):
    area = nonmember("task_fix")

    TIE_RECORD = gettext_noop(
        "Follow it with a gate such as `%(record)s.%(slot)s == %(slot)s`, or pass `%(slot)s` to the tool. "
        "If anyone may see the result, give the tool `public: true`."
    )
    LENGTHEN_LABEL = gettext_noop("Name the request and not its subject, as in `new booking`.")
    REWORD_OPTION = gettext_noop("Say the option in words that do not ask for a task.")
    REQUIRE_A_DIGIT = gettext_noop(
        "Require a digit. If an id can be all letters, add `loose: true`: such an id is then read only "
        "when it is asked for or named."
    )
    REPEAT_LESS = gettext_noop("Read each earlier fact once, and outside any `map` or `show`.")
    ADD_REPORT = gettext_noop("Add a `report` for the other case, or use a `gate`.")
    END_WITH_REPORT = gettext_noop("End it with a `report` or a `write`.")
    ADD_WRITE = gettext_noop("Add the write, or use `report`.")
    MOVE_REPORT = gettext_noop("A yes does not last past a report: move it before the `confirm`.")
    MAKE_CONFIRM_CERTAIN = gettext_noop(
        "Remove its `when`, give the write the same one, or add a `confirm` for the other case."
    )
    ADD_CONFIRM = gettext_noop("Add one that tells the customer exactly what will be done.")
    PROVIDE_FOR_CERTAIN = gettext_noop(
        "In the task `%(task)s`, provide it for certain first, or give the step `when: %(name)s != null`."
    )
    PUT_EARLIER = gettext_noop("In the task `%(task)s`, put %(step)s earlier.")
    KNOWN_IN = gettext_noop("It is known in %(places)s.")
    TASK_DOES_NOT = gettext_noop("The task `%(task)s` does not.")
    MOVE_BEFORE = gettext_noop("A request never goes back past a %(step)s: move this step before it.")
    COLLECT_EARLIER = gettext_noop("Or collect it before this step.")
    NAME_ONLY_SLOTS = gettext_noop("Name only slots: the customer's word on a permission stands.")
    MOVE_CONFIRM = gettext_noop("Move the `confirm` after the step that provides it.")
    RENAME_RESULT = gettext_noop("Give this result another name.")
    SPLIT_TASK = gettext_noop("Split it up.")
    USE_ONE_OF = gettext_noop("Use one of: %(options)s.")
    GIVE_ONE_TEXT = gettext_noop("Give one text.")
    GIVE_EVERY_FIELD = gettext_noop("It stands in for the whole output, so give every field.")
    BOTH_OR_NEITHER = gettext_noop("Give both or neither.")
    FIELDS_ARE = gettext_noop("It has %(fields)s.")
    USE_SLOT_OR_RESULT = gettext_noop("Use a slot or a lookup's result.")
    PASS_IDENTITY = gettext_noop(
        "Pass it a slot that has `scope: conversation` and is listed under `identity`."
    )
    CALL_SERVED_TOOL = gettext_noop(
        "Give it a step that calls this tool without `for_each`, and no other write."
    )
    KEEP_ONE_OF_TWO = gettext_noop("Keep one of the two.")
    STATE_OBSTACLE = gettext_noop(
        'To name what stands in the way, say that it "already" happened, or what a lookup shows.'
    )
    USE_CUSTOMERS_WORDS = gettext_noop("Use the customer's words for it.")
    DROP_DECLINED = gettext_noop("Leave out what the customer has declined by then.")
    DROP_PROMISE = gettext_noop("Leave the promise out.")
    CLAIM_IN_SUCCESS = gettext_noop(
        "Say that only in a write's `success`, and list the action under its tool's `does`."
    )
    USE_PLACEHOLDER = gettext_noop("Use a placeholder: name a fixed value under `facts` as `text`.")
    KEEP_TO_PURPOSE = gettext_noop("Reword it to do only what this place is for.")
