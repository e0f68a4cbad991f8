import os

from django.core.management.base import CommandError

from turns.adapters import llm


def required_models(if_unset: str) -> llm.Models:
    try:
        models = llm.from_environment(os.environ)
    except ValueError as mistake:
        raise CommandError(mistake) from None
    if models is None:
        raise CommandError(if_unset)
    return models
