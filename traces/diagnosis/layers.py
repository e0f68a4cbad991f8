"""The layers at which a sentence can go wrong, and the kinds of defect."""

from django.db.models import TextChoices
from django.utils.translation import gettext_lazy as _


class Layer(TextChoices):
    """In the order of diagnosis: from the last layer to the first."""

    VALIDATION = "validation", _("Validation")
    RENDERING = "rendering", _("Rendering")
    POLICY = "policy", _("Policy")
    GATE = "gate", _("Gate")
    EXECUTION = "execution", _("Execution")
    MERGE = "merge", _("Merge")
    SEARCH = "search", _("Article search")
    ARTICLE = "article", _("Article")
    EXTRACTION = "extraction", _("Extraction")


# Only a sentence that rests on a search has these.
ARTICLE_LAYERS = (Layer.SEARCH, Layer.ARTICLE)

# The verdict for a flagged sentence that was correct.
NO_LAYER = "none"
VERDICTS = {**dict(Layer.choices), NO_LAYER: _("Nothing was wrong")}

CAUSES = {
    Layer.VALIDATION: _("wording"),
    Layer.RENDERING: _("wording"),
    Layer.POLICY: _("decision"),
    Layer.GATE: _("decision"),
    Layer.EXECUTION: _("execution"),
    Layer.MERGE: _("state"),
    Layer.SEARCH: _("decision"),
    Layer.ARTICLE: _("wording"),
    Layer.EXTRACTION: _("state"),
}

DESCRIPTIONS = {
    Layer.VALIDATION: _("Passes or vetoes a draft."),
    Layer.RENDERING: _("Puts the planned action and its facts into words."),
    Layer.POLICY: _("Chooses the action and its facts."),
    Layer.GATE: _("Tests the playbook's conditions."),
    Layer.EXECUTION: _("Calls the other system and records its answer."),
    Layer.MERGE: _("Turns a checked input into events and state."),
    Layer.SEARCH: _("Finds the passage that answers a question."),
    Layer.ARTICLE: _("Says what the business wrote in its help centre."),
    Layer.EXTRACTION: _("Reads the customer's words."),
}


class Defect(TextChoices):
    RULE = "rule", _("Its rule: the code or the prompt does the wrong thing")
    CONFIGURATION = "configuration", _("Its configuration: the playbook or a setting is wrong")
    CONTRACT = "contract", _("Its contract's version: the two sides expect different formats")
    MEANING = "meaning", _("Its upstream meaning: its input means something other than it assumes")
