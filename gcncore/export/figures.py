"""Reading and writing figures in Plotly's schema, without Plotly."""

import base64
import html
import re
from collections.abc import Mapping
from typing import Any

import numpy as np


def plain(value: Any) -> Any:
    """As JSON holds it: arrays, packed or not, become lists, and what is not finite becomes None.

    >>> plain({"y": np.array([1, np.inf]), "x": {"dtype": "i1", "bdata": "AQI="}})
    {'y': [1.0, None], 'x': [1, 2]}
    """
    if isinstance(value, Mapping) and "bdata" in value:
        shape = [int(size) for size in str(value.get("shape", -1)).split(",")]
        value = np.frombuffer(base64.b64decode(value["bdata"]), value["dtype"]).reshape(shape)
    if isinstance(value, Mapping):
        return {key: plain(each) for key, each in value.items()}
    if isinstance(value, np.ndarray | np.generic):
        return (
            np.where(np.isfinite(value), value, np.array(None)).tolist()
            if value.dtype.kind == "f"
            else value.tolist()
        )
    if isinstance(value, list | tuple | range):
        return [plain(each) for each in value]
    return None if isinstance(value, float) and not np.isfinite(value) else value


def traces_at(chart: Mapping[str, Any], frame: int) -> list[Any]:
    """The traces of a plain chart, of which the last take on the changes of a frame."""
    traces, frames = chart["figure"]["data"], chart.get("frames") or [[]]
    changes = frames[min(frame, len(frames) - 1)]
    changes = changes if isinstance(changes, list) else [changes]
    padded: list[Any] = [{}] * (len(traces) - len(changes)) + changes
    return [trace | change for trace, change in zip(traces, padded, strict=True)]


def unmarked(text: object) -> str:
    """What Plotly shows for a text. A user's words reach it escaped, and so come back whole.

    >>> unmarked("<b>&lt;b&gt;&#36;x&#36;</b>")
    '<b>$x$'
    """
    return html.unescape(re.sub(r"</?(?:b|i|sup|sub)>", "", str(text).replace("<br>", " ")))


def title_of(part: Mapping[str, Any]) -> str:
    return unmarked(part.get("title", {}).get("text", ""))
