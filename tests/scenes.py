"""Reads an encoded scene as the stage does."""

import json

import numpy as np


def decode_scene(data):
    length = int.from_bytes(data[:4], "little")

    def revive(value):
        if "array" not in value:
            return value
        return np.frombuffer(data, value["array"], value["length"], 4 + length + value["offset"])

    return json.loads(data[4 : 4 + length], object_hook=revive)
