"""The cost of one turn, beside LangGraph and bare SQL."""
