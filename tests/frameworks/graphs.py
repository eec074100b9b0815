"""Graphs with scripted models, for python.test.ts. An action prints a line when it runs."""

import operator
import os
import pickle
from typing import Annotated, TypedDict

from langchain.agents import create_agent
from langchain.agents.middleware import HumanInTheLoopMiddleware
from langchain_core.language_models.fake_chat_models import GenericFakeChatModel
from langchain_core.messages import AIMessage
from langchain_core.tools import tool
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, StateGraph


class State(TypedDict):
    log: Annotated[list, operator.add]


class ScriptedModel(GenericFakeChatModel):
    def bind_tools(self, *_tools, **_options):
        return self


class FileSaver(InMemorySaver):
    """A checkpointer that outlives its process."""

    def __init__(self):
        super().__init__()
        if os.path.exists("checkpoints"):
            with open("checkpoints", "rb") as file:
                storage, writes, blobs = pickle.load(file)
            for thread, spaces in storage.items():
                self.storage[thread].update(spaces)
            self.writes.update(writes)
            self.blobs.update(blobs)

    def save(self):
        with open("checkpoints", "wb") as file:
            pickle.dump((dict(self.storage), dict(self.writes), dict(self.blobs)), file)


@tool
def pay(to: str) -> str:
    """Pays someone."""
    os.write(1, f"paid {to}\n".encode())
    return "ok"


def payer(*names):
    usage = {"input_tokens": 100, "output_tokens": 10, "total_tokens": 110}
    calls = [{"id": f"call-{n}", "name": "pay", "args": {"to": to}} for n, to in enumerate(names)]
    turns = [AIMessage("", tool_calls=calls, usage_metadata=usage), AIMessage("All done", usage_metadata=usage)]
    middleware = [HumanInTheLoopMiddleware({"pay": True})]
    return create_agent(ScriptedModel(messages=iter(turns)), [pay], middleware=middleware, checkpointer=InMemorySaver())


def graph_of(nodes, checkpointer=None, **options):
    """Nodes that all start at once, and log what they return."""
    builder = StateGraph(State)
    for name, work in nodes.items():
        builder.add_node(name, lambda _state, work=work: {"log": [work()]}).add_edge(START, name)
    return builder.compile(checkpointer=checkpointer or InMemorySaver(), **options)
