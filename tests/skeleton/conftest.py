import io

import numpy as np
import pytest

from gcncore.io.options import Upload
from gcncore.skeleton.reading import import_sequences, read_sequences


@pytest.fixture(scope="session")
def utd_zip(real_data):
    path = real_data / "utd-mhad" / "Skeleton.zip"
    if not path.exists():
        pytest.skip(f"put UTD-MHAD's skeleton data at {path}")
    return path


@pytest.fixture(scope="session")
def utd(utd_zip):
    return read_sequences(utd_zip)


@pytest.fixture
def arrays():
    """A flat arm of four joints that swings up in twelve sequences and down in twelve."""
    random = np.random.default_rng(0)
    angles = np.repeat([1, -1], 12)[:, None] * np.linspace(0, 1, 10) * random.uniform(0.5, 1, (24, 1))
    directions = np.stack([np.cos(angles), np.sin(angles)], axis=-1)
    return {
        "sequences": directions[:, :, None] * np.arange(4)[:, None] + random.normal(0, 0.02, (24, 10, 4, 2)),
        "bones": np.array([(0, 1), (1, 2), (2, 3)]),
        "labels": np.repeat(["up", "down"], 12),
    }


@pytest.fixture
def packed(arrays):
    """The arm as the bytes of a .npz file, with some arrays changed or, if None, left out."""

    def pack(**changes):
        file = io.BytesIO()
        np.savez(file, **{key: value for key, value in (arrays | changes).items() if value is not None})
        return file.getvalue()

    return pack


@pytest.fixture
def arm(packed):
    return lambda **changes: import_sequences(Upload("arm.npz", packed(**changes)))
