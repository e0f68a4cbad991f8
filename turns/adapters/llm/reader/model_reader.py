import logging

from turns.adapters.llm.client import ModelClient
from turns.adapters.llm.reader.labels import labels
from turns.adapters.llm.reader.merge import as_extraction, combine
from turns.adapters.llm.reader.prompt import extraction_prompt, extraction_question
from turns.core.contracts.extraction import Extraction
from turns.core.readers.interface import ReaderContext
from turns.core.readers.rule_reader import read_by_rules
from turns.core.readers.rules.pipeline import is_exact_answer
from turns.core.reasons.models import ModelReason

logger = logging.getLogger(__name__)


class ModelReader:
    """Reads a message with the rules and the model. What it returns is still to be checked."""

    def __init__(self, client: ModelClient) -> None:
        self._client = client

    def __call__(self, context: ReaderContext, seconds: float) -> Extraction:
        by_rules = by_model = Extraction()
        try:
            by_rules = read_by_rules(context)
            if is_exact_answer(context.scan):
                return by_rules
            by_model = self.model_alone(context, seconds)
            if by_model.fallback:
                return by_rules.replace(calls=by_model.calls, fallback=by_model.fallback)
            return combine(by_rules, by_model, context)
        except Exception as error:
            logger.exception("Reading a message with the model failed.")
            fallback = ModelReason.INTERNAL_ERROR(error=type(error).__name__)
            return by_rules.replace(calls=by_model.calls, fallback=fallback)

    def model_alone(self, context: ReaderContext, seconds: float) -> Extraction:
        """The model's own reading, with nothing from the rules."""
        question = extraction_question(context)
        outcome = self._client.ask(extraction_prompt(context.playbook), question, seconds)
        findings = outcome.answer.found if outcome.answer else []
        reading = as_extraction(findings, labels(context.playbook), context.text, context.state)
        return reading.replace(method="model", calls=outcome.calls, fallback=outcome.failure)
