"""Charts of a corpus's classifiers."""

from collections.abc import Mapping, Sequence
from math import ceil
from typing import Any

import numpy as np

from dashboard.charts.base import BLUE, GREY, PARTS, Figure, bars, dots, figure, line
from gcncore.tasks.metrics import METRICS
from gcncore.text.graph import shortened
from gcncore.text.run import MIXES, TextRun
from gcncore.visual.export.figures import marked
from gcncore.visual.style import class_colour

_COLUMNS = 4


def comparison(scores: Mapping[str, float], current: str, metric: str) -> Figure:
    """A bar for each model's test score, with its name and figure on it."""
    names, measure = list(scores), f"test {METRICS[metric].title}"
    trace = bars(
        list(scores.values()),
        names,
        measure,
        [BLUE if name == current else GREY for name in names],
        orientation="h",
        text=[f"{name}: {share:.1%}" for name, share in scores.items()],
        insidetextanchor="start",
        insidetextfont={"color": "#000"},
        hoverinfo="skip",
    )
    yaxis = {"autorange": "reversed", "showticklabels": False}
    xaxis = {"range": [0, 1.03], "tickformat": ".0%"}
    return figure([trace], measure, "model", xaxis=xaxis, yaxis=yaxis, bargap=0.12)


def mixing(result: TextRun) -> Figure:
    parts = [part for part in ("validation", "test") if len(getattr(result.run, part))] or ["train"]
    traces = [
        line(MIXES, np.array(result.mix_curve(part)), part, PARTS[part], dash)
        for part, dash in zip(reversed(parts), ("solid", "dot"), strict=False)
    ]
    traces.append(dots([result.mix], [result.score(parts[-1]) or 0], "in use", PARTS[parts[-1]], 13))
    values = [share for trace in traces for share in trace["y"]]
    yaxis = {"tickformat": ".1%", "nticks": 6, "range": [min(values) - 0.01, max(values) + 0.001]}
    measure = METRICS[result.run.metric].title
    return figure(traces, "λ: 0 is the encoder, 1 the GCN", measure, showlegend=True, yaxis=yaxis)


def strongest_words(words: Mapping[str, Sequence[tuple[str, float]]], first_code: int = 0) -> Figure:
    """A small bar chart for each class, in its colour."""
    columns = min(len(words), _COLUMNS)
    rows, longest = ceil(len(words) / columns), max(1, *map(len, words.values()))
    top = max((score for found in words.values() for _, score in found), default=1)
    traces, titles = [], []
    axes: dict[str, Any] = {}
    for number, (name, found) in enumerate(words.items()):
        row, column = divmod(number, columns)
        suffix, left, ceiling = str(number + 1) if number else "", column / columns, 1 - row / rows
        labels = [marked(shortened(word, 14)) for word, _ in found]
        places = {"orientation": "h", "xaxis": f"x{suffix}", "yaxis": f"y{suffix}", "hoverinfo": "x"}
        colour = class_colour(first_code + number)
        traces.append(
            bars([score for _, score in found], list(range(len(found))), marked(name), colour, **places)
        )
        axes[f"xaxis{suffix}"] = {
            "domain": [left + 0.42 / columns, left + 0.97 / columns],
            "anchor": f"y{suffix}",
            "range": [0, 1.05 * top],
            "showticklabels": row == rows - 1,
            "title": {"text": "strength" if row == rows - 1 else ""},
        }
        axes[f"yaxis{suffix}"] = {
            "domain": [ceiling - 1 / rows, ceiling - 0.08],
            "anchor": f"x{suffix}",
            "range": [longest - 0.5, -0.5],
            "tickvals": list(range(len(found))),
            "ticktext": labels,
            "showgrid": False,
            "zeroline": False,
            "automargin": False,
            "ticklabelstandoff": 4,
        }
        where = {"x": left + 0.42 / columns, "y": ceiling - 0.08, "xref": "paper", "yref": "paper"}
        heading = f"<b>{marked(shortened(name, 18))}</b>{'' if found else ' has no word'}"
        titles.append({"text": heading, "showarrow": False, "xanchor": "left", "yanchor": "bottom", **where})
    return figure(traces, "strength", "", annotations=titles, showlegend=False, hovermode="closest", **axes)
