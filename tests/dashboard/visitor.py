"""The app under AppTest, with what its stages and charts were sent."""

import base64
import json
import time
from pathlib import Path
from urllib.parse import parse_qsl

import numpy as np
from streamlit.testing.v1 import AppTest
from streamlit.util import calc_hash

from dashboard.state import Session
from gcncore.visual.encoding import decode

APP = Path(__file__).parents[2] / "dashboard" / "app.py"


def _revive_plotly(value):
    if "bdata" not in value:
        return value
    return np.frombuffer(base64.b64decode(value["bdata"]), value["dtype"]).reshape(
        json.loads(f"[{value.get('shape', -1)}]")
    )


class Visitor:
    def __init__(self, page, graph=None, settings=None, query=""):
        self.session = Session()
        if graph is not None:
            self.session.adopt(graph)
        self.session.settings.update(settings or {})
        self.app = AppTest.from_file(str(APP), default_timeout=120)
        self.app.session_state["held:session"] = self.session
        self.app.query_params.update(parse_qsl(query))
        self.go(page)

    def go(self, page):
        """AppTest can switch only to pages that are files, so the page is named as a browser names it."""
        self.app._page_hash = calc_hash(page)
        return self.run()

    def run(self):
        self.app.run()
        assert not self.app.exception, [[*each.stack_trace, each.message] for each in self.app.exception]
        return self

    def set(self, settings):
        self.session.settings.update(settings)
        return self.run()

    def press(self, label):
        next(button for button in self.app.button if button.label.strip("` ") == label).click()
        return self.run()

    def finish(self):
        """Wait for this visitor's jobs to end."""
        deadline = time.monotonic() + 300
        for _, job in list(self.app.session_state["held:jobs"].values()):
            assert job.wait(deadline - time.monotonic())
        return self.run()

    def _components(self, name):
        return [
            each.proto.bytes for each in self.app.get("bidi_component") if each.proto.component_name == name
        ]

    @property
    def scenes(self):
        return [decode(data) for data in self._components("gcncore.component")]

    @property
    def charts(self):
        """Each chart's traces."""
        return [
            json.loads(data, object_hook=_revive_plotly)["figure"]["data"]
            for data in self._components("gcncore.chart")
        ]

    def values(self, panel=0):
        """The first stage's colour values, frame × node."""
        scene = self.scenes[0]
        colouring = scene["panels"][panel]["colouring"]
        return (
            colouring["values"].reshape(-1, len(scene["names"]))
            * np.array(colouring.get("units", [1]))[:, None]
        )

    @property
    def errors(self):
        return " ".join(each.value for each in self.app.error)

    @property
    def words(self):
        bars = [each.proto.text for each in self.app.get("progress")]
        small_print = [each.proto.body for each in self.app.get("html")]
        return " ".join([*(each.value for each in [*self.app.text, *self.app.info]), *bars, *small_print])
