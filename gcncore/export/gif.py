"""GIF, written a frame at a time, so that a long film needs no more memory than a short one."""

from io import BytesIO

import numpy as np

from gcncore.export.motion import RATE
from gcncore.export.order import Order
from gcncore.export.picture import film
from gcncore.export.sheet import Pixels

_MOST_COLOURS = 255
_UNSEEN = 6
"""A difference of colour, out of 255, that is not worth an entry in the palette."""
_FLAT_AREA = 40
"""A colour of fewer pixels belongs to the soft edge of some shape, and may be less exact."""


def write(order: Order) -> bytes:
    """Each frame holds only the pixels that have changed, with a palette of its own."""
    from PIL import GifImagePlugin, Image

    file, before = BytesIO(), None
    for pixels, ticks in film(order):
        changed = np.ones(pixels.shape[:2], bool) if before is None else (pixels != before).any(axis=2)
        changed[0, 0] |= not changed.any()
        rows, columns = (np.flatnonzero(changed.any(axis=axis)) for axis in (1, 0))
        palette, indices = _reduced(pixels[changed])
        codes = np.zeros(changed.shape, np.uint8)
        codes[changed] = indices + 1
        image = Image.fromarray(codes[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1])
        image.putpalette(bytes(3) + palette.tobytes())
        if before is None:
            file.writelines(GifImagePlugin.getheader(image.copy(), info={"loop": 0})[0])
        options = {"duration": 1000 * ticks // RATE, "disposal": 1, "include_color_table": True}
        options |= {} if before is None else {"transparency": 0}
        parts = GifImagePlugin.getdata(image, (int(columns[0]), int(rows[0])), **options)
        file.writelines(parts)
        parts.clear()  # Pillow keeps this list until its next collection of cycles
        before = pixels
    return file.getvalue() + b";"


def _reduced(pixels: Pixels) -> tuple[Pixels, Pixels]:
    """A palette, and each pixel's entry. The colour that is worst served so far is the next to get one."""
    packed = pixels.astype(np.int32) @ np.array([1 << 16, 1 << 8, 1], np.int32)
    _, first, inverse, counts = np.unique(packed, return_index=True, return_inverse=True, return_counts=True)
    colours = pixels[first].T.astype(np.float32)
    weights = np.clip(counts / _FLAT_AREA, 0.06, 40)
    errors, indices = np.full(len(counts), 3 * 255.0**2), np.zeros(len(counts), np.uint8)
    chosen: list[int] = []
    worst = int(counts.argmax())
    while len(chosen) < _MOST_COLOURS and errors[worst] * weights[worst] > _UNSEEN**2:
        distances = np.square(colours - colours[:, [worst]]).sum(axis=0)
        indices[distances < errors] = len(chosen)
        errors = np.minimum(errors, distances)
        chosen.append(worst)
        worst = int((errors * weights).argmax())
    return pixels[first[chosen]], indices[inverse]
