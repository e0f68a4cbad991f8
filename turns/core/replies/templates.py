from collections.abc import Iterable

from turns.core.contracts.replies import Draft, Fact, FactSource, Part, Passage, Quotation, Voice
from turns.core.playbook.placeholders import PLACEHOLDER


class WordingError(ValueError):
    """The facts do not fit the part."""


def render(parts: tuple[Part, ...], voice: Voice, seconds: float = 0) -> Draft:
    """Each part's fixed wording. It takes what any renderer takes, and needs only the parts."""
    return Draft(passages=tuple(fill(part.phrasings[0], part.facts) for part in parts))


def fill(template: str, facts: Iterable[Fact]) -> Passage:
    """Fill a template in one pass, so that braces inside a value stay text."""
    by_key = {fact.key: fact for fact in facts}
    text, done, quotations = "", 0, []
    for match in PLACEHOLDER.finditer(template):
        key = match[1]
        if key not in by_key:
            raise WordingError(f"the snapshot has no fact for {{{key}}}")
        text += template[done : match.start()]
        fact = by_key[key]
        # A model's text is not quoted data: the validator must read it as it reads any other sentence.
        if fact.source is not FactSource.GENERATED:
            quotations.append(Quotation(span=(len(text), len(text) + len(fact.display)), fact=key))
        text += fact.display
        done = match.end()
    return Passage(text=text + template[done:], quotations=tuple(quotations))
