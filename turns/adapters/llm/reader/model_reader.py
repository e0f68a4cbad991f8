import logging

from turns.adapters.llm.client import ModelClient
from turns.adapters.llm.reader.findings import as_extraction
from turns.adapters.llm.reader.prompt import extraction_prompt, extraction_question
from turns.core.contracts.extraction import Extraction
from turns.core.readers.interface import Reader, ReaderContext
from turns.core.readers.rules.pipeline import is_exact_answer
from turns.core.reasons.models import ModelReason

logger = logging.getLogger(__name__)


class ModelReader:
    """Reads a message with one model call. What it returns is still to be grounded."""

    def __init__(self, client: ModelClient, default: Reader) -> None:
        self._client = client
        self._default = default

    def __call__(self, context: ReaderContext, seconds: float) -> Extraction:
        # The scan runs the encoder, so skip it where there is no question to answer.
        may_be_exact = context.question is not None or not context.message.text.strip()
        if may_be_exact and is_exact_answer(context.scan):
            return self._default(context, seconds)
        try:
            reading = self.model_alone(context, seconds)
        except Exception as error:
            logger.exception("Reading a message with the model failed.")
            reading = Extraction(fallback=ModelReason.INTERNAL_ERROR(error=type(error).__name__))
        if reading.fallback:
            return self._default(context, seconds).replace(calls=reading.calls, fallback=reading.fallback)
        return reading

    def model_alone(self, context: ReaderContext, seconds: float) -> Extraction:
        """The model's reading, which is empty if the call fails."""
        # This loads the last messages, so it must come before the client releases the database connection.
        question = extraction_question(context)
        outcome = self._client.ask(extraction_prompt(context.playbook), question, seconds)
        reading = as_extraction(outcome.answer.found if outcome.answer else [], context)
        return reading.replace(method="model", calls=outcome.calls, fallback=outcome.failure)
