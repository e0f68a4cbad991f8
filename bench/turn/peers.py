"""The baselines for a turn. Neither does any work: each only stores seven stages and two messages."""

import json
import operator
import os
import secrets
import sqlite3
from collections.abc import Callable
from functools import partial
from itertools import pairwise
from typing import Annotated, Any, Literal, TypedDict

import psycopg
from langgraph.checkpoint.postgres import PostgresSaver
from langgraph.checkpoint.sqlite import SqliteSaver
from langgraph.graph import END, START, StateGraph
from psycopg.rows import dict_row

Turn = Callable[[str], object]  # takes a conversation's id


class Stages(TypedDict, total=False):
    messages: Annotated[list[dict[str, str]], operator.add]
    extract: dict[str, str]
    merge: dict[str, str]
    gate: dict[str, str]
    plan: dict[str, str]
    render: dict[str, str]
    validate: dict[str, str]
    commit: dict[str, str]


STAGES = list(Stages.__annotations__)[1:]


def langgraph(place: str, durability: Literal["sync", "exit"]) -> Turn:
    """`sync` saves after every stage. `exit` saves once, and keeps no stages."""
    os.environ["LANGSMITH_TRACING"] = os.environ["LANGCHAIN_TRACING_V2"] = "false"
    saver: PostgresSaver | SqliteSaver
    if is_url(place):
        saver = PostgresSaver(
            psycopg.connect(place, autocommit=True, prepare_threshold=0, row_factory=dict_row)
        )
    else:
        saver = SqliteSaver(sqlite3.connect(place, check_same_thread=False))
    saver.setup()
    graph = StateGraph(Stages)
    nodes = [f"do_{stage}" for stage in STAGES]
    for node, stage in zip(nodes, STAGES, strict=True):
        graph.add_node(node, partial(_run_stage, stage))
    for before, after in pairwise([START, *nodes, END]):
        graph.add_edge(before, after)
    compiled = graph.compile(checkpointer=saver)
    return lambda conversation: compiled.invoke(
        {"messages": [_message("user")]}, {"configurable": {"thread_id": conversation}}, durability=durability
    )


def bare_sql(place: str) -> Turn:
    """The lower bound: one read and one durable transaction, directly on the driver."""
    database: Any
    if is_url(place):
        database, mark = psycopg.connect(place, autocommit=True), "%s"
    else:
        database, mark = sqlite3.connect(place, isolation_level=None), "?"
        database.executescript("PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL")
    database.execute("CREATE TABLE head (conversation text PRIMARY KEY, version int)")
    database.execute(
        "CREATE TABLE record (conversation text, version int, name text, body text, "
        "PRIMARY KEY (conversation, version, name))"
    )

    def turn(conversation: str) -> None:
        head = database.execute(
            f"SELECT version FROM head WHERE conversation = {mark}", [conversation]
        ).fetchone()
        version = head[0] + 1 if head else 1
        records = {stage: _artifact(stage) for stage in (*STAGES, "state")}
        records |= {role: _message(role) for role in ("user", "assistant")}
        rows = [(conversation, version, name, json.dumps(body)) for name, body in records.items()]
        database.execute("BEGIN")
        database.execute(
            "INSERT INTO record VALUES " + ", ".join([f"({mark}, {mark}, {mark}, {mark})"] * len(rows)),
            [value for row in rows for value in row],
        )
        database.execute(
            f"INSERT INTO head VALUES ({mark}, {mark}) "
            "ON CONFLICT (conversation) DO UPDATE SET version = excluded.version",
            [conversation, version],
        )
        database.execute("COMMIT")

    return turn


def _run_stage(stage: str, state: Stages) -> dict[str, object]:
    return {stage: _artifact(stage)} | ({"messages": [_message("assistant")]} if stage == STAGES[-1] else {})


def _artifact(stage: str) -> dict[str, str]:
    return {"stage": stage, "data": secrets.token_urlsafe(354)}  # 500 bytes of JSON


def _message(role: str) -> dict[str, str]:
    return {"role": role, "content": secrets.token_urlsafe(90)}


def is_url(place: str) -> bool:
    return place.startswith("postgresql://")
