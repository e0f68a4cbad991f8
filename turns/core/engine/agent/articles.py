"""The tool with which an outside agent searches the help articles."""

from turns.core.contracts import events as e
from turns.core.contracts.articles import ArticleQuery, ArticleSearch
from turns.core.contracts.base import Value
from turns.core.contracts.evidence import Retrieved, evidence_id
from turns.core.contracts.inputs import AgentCall
from turns.core.contracts.statuses import ControlMode
from turns.core.engine.article_questions import MAX_QUESTION
from turns.core.engine.context import TurnContext
from turns.core.engine.moves import InputEvents, refuse
from turns.core.playbook.agent_tools import SEARCH_TOOL, agent_tool
from turns.core.reasons.agents import AgentReason


def query_of(context: TurnContext, call: AgentCall) -> ArticleQuery | None:
    state = context.state
    if call.tool != SEARCH_TOOL or agent_tool(context.playbook, call.tool):
        return None
    question = _question(call) if state.agent and state.control is ControlMode.ASSISTANT else ""
    return ArticleQuery(text=question) if question else None


def events_for_search(context: TurnContext, call: AgentCall) -> InputEvents:
    if not _question(call):
        return refuse("INVALID_ARGUMENTS", AgentReason.QUESTION_NEEDED(limit=MAX_QUESTION))
    if context.search is None:
        return refuse("NO_POLICY", AgentReason.NO_ARTICLES())
    # The call itself is the input's first piece of evidence.
    passages = enumerate(context.search.found, 2)
    retrieved = tuple(Retrieved(id=evidence_id(context.input, n), passage=each) for n, each in passages)
    return InputEvents([e.NotePassages(passages=retrieved)], [*retrieved])


def search_result(search: ArticleSearch) -> Value:
    return {
        "passages": [each.model_dump(include={"article", "title", "url", "text"}) for each in search.found]
    }


def _question(call: AgentCall) -> str:
    question = call.arguments.get("question")
    is_valid = isinstance(question, str) and len(question) <= MAX_QUESTION and len(call.arguments) == 1
    return str(question).strip() if is_valid else ""
