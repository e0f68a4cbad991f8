import logging
from datetime import date
from functools import partial

from turns.contracts.extraction import Extraction
from turns.contracts.state import State
from turns.llm.client import ModelClient
from turns.llm.extraction_prompt import extraction_prompt, extraction_question
from turns.llm.labels import labels
from turns.llm.readings import as_extraction, combine
from turns.playbook.grammar import Playbook
from turns.understanding import evidence_check, rules

logger = logging.getLogger(__name__)


class ModelExtractor:
    """Reads a message with the rules and the model. What it returns is still to be checked."""

    def __init__(self, client: ModelClient) -> None:
        self._client = client

    def __call__(
        self, text: str, state: State, playbook: Playbook, today: date, seconds: float
    ) -> Extraction:
        by_rules = by_model = Extraction()
        try:
            message = rules.read(text, state, playbook, today)
            by_rules = rules.proposals_in(message)
            if rules.settles_alone(message):
                return by_rules
            by_model = self.model_alone(text, state, playbook, seconds)
            if by_model.fallback:
                return by_rules.replace(calls=by_model.calls, fallback=by_model.fallback)
            return combine(by_rules, by_model, partial(evidence_check.check_against, message))
        except Exception as error:
            logger.exception("Reading a message with the model failed.")
            fallback = f"an error inside Warrant ({type(error).__name__})"
            return by_rules.replace(calls=by_model.calls, fallback=fallback)

    def model_alone(self, text: str, state: State, playbook: Playbook, seconds: float) -> Extraction:
        """The model's own reading, with nothing from the rules, so that it can be measured."""
        question = extraction_question(text, state, playbook)
        outcome = self._client.ask(extraction_prompt(playbook), question, seconds)
        findings = outcome.answer.found if outcome.answer else []
        reading = as_extraction(findings, labels(playbook), text, state)
        return reading.replace(method="model", calls=outcome.calls, fallback=outcome.failure)
