import logging
from typing import Any

from turns.adapters.llm.client import ModelClient
from turns.adapters.llm.courtesies import fitting_courtesies, with_courtesy
from turns.adapters.llm.prompt import as_json
from turns.adapters.llm.renderer_prompt import COURTESY, open_choices, part_key, wording_prompt
from turns.core.contracts.replies import Draft, Part, Passage, Voice, WordingMode
from turns.core.reasons.models import ModelReason
from turns.core.replies import templates

logger = logging.getLogger(__name__)


class ModelRenderer:
    """Renders a reply with at most one model request. What it returns is still to be validated."""

    def __init__(self, client: ModelClient) -> None:
        self._client = client

    def __call__(self, parts: tuple[Part, ...], voice: Voice, seconds: float) -> Draft:
        # Should even the templates fail, a draft with no passages is one that no validator passes.
        plain = Draft(passages=())
        try:
            plain = templates.render(parts, voice)
            return self._render(plain, parts, voice, seconds)
        except Exception as error:
            logger.exception("Wording by the model failed.")
            return plain.replace(fallback=ModelReason.INTERNAL_ERROR(error=type(error).__name__))

    def _render(self, plain: Draft, parts: tuple[Part, ...], voice: Voice, seconds: float) -> Draft:
        courtesies = fitting_courtesies(parts, voice)
        choices = open_choices(parts, courtesies)
        if not choices:
            return plain
        outcome = self._client.ask(wording_prompt(choices, voice), as_json(choices), seconds)
        if outcome.answer is None:
            return plain.replace(calls=outcome.calls, fallback=outcome.failure)
        answer = outcome.answer.model_dump()
        passages = [
            _passage(part, answer[part_key(index)]) if part_key(index) in answer else plain.passages[index]
            for index, part in enumerate(parts)
        ]
        if answer.get(COURTESY):
            passages[0] = with_courtesy(courtesies[answer[COURTESY] - 1], passages[0], voice)
        wrote = any(part.mode is WordingMode.FREE for part in parts)
        method = WordingMode.FREE if wrote else WordingMode.CHOSEN
        return Draft(passages=tuple(passages), method=method.value, calls=outcome.calls)


def _passage(part: Part, answer: Any) -> Passage:
    if part.mode is WordingMode.FREE:
        return Passage(text=answer)
    return templates.fill(part.phrasings[answer - 1], part.facts)
