import json
from io import BytesIO
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np
import pytest

from gcncore.workspace import read_workspace

VERSION_1 = Path(__file__).with_name("version-1.gcn")


class Parts:
    """The version-1 file taken apart, to be changed and opened again. A place is a path such as "runs/0"."""

    def __init__(self):
        with ZipFile(VERSION_1) as archive:
            self.members = {name: archive.read(name) for name in archive.namelist()}
        self.manifest = json.loads(self.members.pop("workspace.json"))

    def find(self, place):
        holder, key = {"": self.manifest}, ""
        for step in place.split("/"):
            holder = holder[key]
            key = int(step) if isinstance(holder, list) else step
        return holder, key

    def places(self, tree=None, prefix=""):
        tree = tree or self.manifest
        for key, value in tree.items() if isinstance(tree, dict) else enumerate(tree):
            yield f"{prefix}{key}", value
            if value and isinstance(value, dict | list):
                yield from self.places(value, f"{prefix}{key}/")

    def change(self, place, value):
        """Set a JSON value, or an array's bytes; a function changes the array, and ... deletes."""
        holder, key = self.find(place)
        if callable(value):
            member = BytesIO()
            np.save(member, value(np.load(BytesIO(self.members[holder[key]]))))
            value = member.getvalue()
        if isinstance(value, bytes):
            self.members[holder[key]] = value
        elif value is ...:
            del holder[key]
        else:
            holder[key] = value
        return self

    def data(self, method=ZIP_DEFLATED):
        buffer = BytesIO()
        with ZipFile(buffer, "w", method, compresslevel=1) as archive:
            for name, data in ({"workspace.json": json.dumps(self.manifest)} | self.members).items():
                archive.writestr(name, data)
        return buffer.getvalue()

    def open(self):
        return read_workspace("talk.gcn", self.data())


@pytest.fixture(scope="session")
def version_1():
    return VERSION_1


@pytest.fixture(scope="session")
def parts():
    return Parts
