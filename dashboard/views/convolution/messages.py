"""One node's share of a layer: the messages that arrive, their sum, the update, and the receptive field."""

from functools import partial

import numpy as np
import streamlit as st

from dashboard import controls, results, stage, text
from dashboard.views import shared
from dashboard.views.convolution import choice, network, table
from dashboard.views.convolution.network import Shown
from gcncore.arrays import Integers
from gcncore.convolution.layers import Inbox, receptive_field
from gcncore.graph import Graph
from gcncore.visual.scene import Colouring, Mark, Messages, Panel, Scene
from gcncore.words import counted

_MOST_COLUMNS = 8
_CLOSE_UP = 36
_MOST_IN_FULL = 150
_STEPS = {
    "relu": r"\operatorname{{ReLU}}({z})",
    "tanh": r"\tanh({z})",
    "elu": r"\operatorname{{ELU}}({z})",
    "linear": "{z}",
    "softmax": r"\operatorname{{softmax}}({z}, \ldots)",
    "pairnorm": r"\operatorname{{PairNorm}}({z})",
    "residual": "{z} + h_i",
}


def show(graph: Graph) -> None:
    neighbours = np.diff(graph.adjacency.indptr)
    node = shared.clicked_node(graph, int(np.where(neighbours < 6, neighbours, neighbours > 0).argmax()))
    with st.sidebar:
        shown = network.layer_choice(graph, node)
        close = graph.node_count > _MOST_IN_FULL and controls.toggle("Close up", "messages.close", True)
        if close:
            text.aside(
                f"Up to {_CLOSE_UP} of the nearest nodes are drawn. The numbers are the whole graph's."
            )
    inbox, field = shown.layer.inbox(node, shown.channel), receptive_field(graph, node, shown.number)
    part, drawn = choice.around(graph, node, _CLOSE_UP) if close else (graph, np.arange(graph.node_count))
    panels = _panels(shown, inbox, field, node, drawn)
    scene = Scene(
        part, results.layout(part), panels, description="Messages to a node, and its receptive field"
    )
    stage.show(scene, "messages", share=0.75, on={"node": partial(shared.choose_node, part)})
    rows = _rows(graph, node, inbox)
    table.show(rows, {(3, len(rows[0]) - 1)})
    heard = np.cumsum(np.bincount(field[field >= 0], minlength=shown.number + 1))
    growth = " → ".join(f"{count:,}" for count in heard[-5:])
    text.explain(
        _formula(shown, node),
        f"Node {graph.names[node]} adds up {counted(len(inbox.senders), 'message')} and updates"
        f"{shown.meaning and ' to get '}{shown.meaning}. Layer by layer its receptive field holds "
        f"{'… → ' * (len(heard) > 5)}{growth} of the {graph.node_count:,} nodes. Click another node.",
    )


def _panels(shown: Shown, inbox: Inbox, field: Integers, node: int, drawn: Integers) -> tuple[Panel, ...]:
    place = np.full(len(field), -1)
    place[drawn] = np.arange(len(drawn))
    travelling = (inbox.senders != node) & (place[inbox.senders] >= 0)
    sources = place[inbox.senders[travelling]]
    messages = Messages(sources, np.full_like(sources, place[node]), np.abs(inbox.messages[travelling]))
    marks = (Mark("node i", "ring", drawn == node),)
    sent = Colouring("signed", "hⱼW", shown.layer.sent[-1][drawn, shown.channel])
    layers = ("itself", *(f"layer {l}" for l in range(1, field.max() + 1)))
    return (
        Panel(sent, f"Messages in layer {shown.number}", marks=marks, messages=messages),
        Panel(Colouring("classes", "first heard in", field[drawn], layers), "Receptive field", marks=marks),
    )


def _rows(graph: Graph, node: int, inbox: Inbox) -> list[list[str]]:
    count = len(inbox.senders)
    listed = count if count <= _MOST_COLUMNS else _MOST_COLUMNS - 1
    columns = [["From node j", "Coefficient Pᵢⱼ", "× its value hⱼW", "= message"]]
    for at, sender in enumerate(inbox.senders[:listed]):
        numbers = (text.number(each[at], 3) for each in (inbox.weights, inbox.values, inbox.messages))
        columns.append(["itself" if sender == node else graph.names[sender], *numbers])
    if listed < count:
        columns.append([f"{count - listed:,} more", "", "", text.number(inbox.messages[listed:].sum(), 3)])
    columns.append(["Sum zᵢ", "", "", text.number(inbox.messages.sum(), 3)])
    return [list(row) for row in zip(*columns, strict=True)]


def _formula(shown: Shown, node: int) -> str:
    at = node, shown.channel
    update = z = text.latex_number(shown.layer.aggregate[at], 3)
    for name, _ in shown.layer.updates:
        update = _STEPS[name].format(z=update)
    return (
        rf"\begin{{aligned}} z_i &= \textstyle\sum_j P_{{ij}}\, h_j W = {z} \\ "
        rf"h'_i &= {update} = {text.latex_number(shown.layer.output[at], 3)} \end{{aligned}}"
    )
