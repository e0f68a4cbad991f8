"""The facts snapshot: each value that a part may say, with its source, and nothing else."""

from turns.contracts.speech import Fact, FactSource
from turns.engine.generated import repeated_facts
from turns.engine.names import Known, Names
from turns.language.display import show_date, show_list, show_money, show_time
from turns.playbook.expressions import ExpressionError
from turns.playbook.grammar import Playbook
from turns.playbook.placeholders import PLACEHOLDER, placeholders
from turns.playbook.slot_values import show_value


def snapshot(names: Names, *templates: str) -> tuple[Fact, ...]:
    facts = {path: _fact(names, path) for path in placeholders(*templates)}
    for fact in [fact for fact in facts.values() if fact.source is FactSource.GENERATED]:
        for repeated in repeated_facts(fact.display, names.at(fact.key)):
            facts.setdefault(repeated.key, repeated)
    return tuple(facts.values())


def filled(names: Names, template: str) -> str:
    return PLACEHOLDER.sub(lambda match: _fact(names, match[1]).display, template)


def playbook_fact(key: str, text: str) -> Fact:
    return Fact(key=key, value=text, display=text, source=FactSource.PLAYBOOK)


def _fact(names: Names, path: str) -> Fact:
    known = names.at(path)
    if known.value is None:
        raise ExpressionError(f"{{{path}}} has no value")
    slot = names.playbook.slots.get(path)
    display = show_value(slot, known.value, names.playbook) if slot else _display(path, known, names.playbook)
    return Fact(key=path, value=known.value, display=display, source=known.source, evidence=known.evidence)


def _display(path: str, known: Known, playbook: Playbook) -> str:
    value, language = known.value, playbook.language
    match known.type, value:
        case "money", _:
            return show_money(value, playbook.currency, language)
        case "date" | "time", _:
            try:
                return (show_date if known.type == "date" else show_time)(value, language)
            except (TypeError, ValueError):
                raise ExpressionError(f"{{{path}}} is not a {known.type}") from None
        case _, list() if not any(isinstance(item, dict | list) for item in value):
            return show_list([str(item) for item in value], language, "and")
        case _, str() | int() | float():
            return str(value)
    raise ExpressionError(f"{{{path}}} is a whole record; name one of its fields")
