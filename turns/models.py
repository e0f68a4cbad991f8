"""Where Django looks for this app's models. They live in the store."""

from turns.store.models import *  # noqa: F403
