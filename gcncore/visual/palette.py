"""The product's colours, the same on the stage and in charts."""

import colorsys
from typing import Any

# Okabe and Ito's colour-blind-safe set, continued with Paul Tol's muted colours.
CLASSES = (
    *("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#f0e442"),
    *("#7b68c8", "#999933", "#a8326e", "#44aa99", "#8c6d52"),
)

_GREY = ("#000000", "#ffffff")

SCALES = {
    "light": {
        "signed": ("#124e94", "#5b9fd6", "#e9e9e6", "#ee8a55", "#ad1f1a"),
        "amount": ("#e9e9e6", "#f3c25b", "#e2703a", "#a12a5e", "#3b0f70"),
        "grey": _GREY,
    },
    "dark": {
        "signed": ("#7cc7ff", "#3579bd", "#565b65", "#c9552f", "#ffa56b"),
        "amount": ("#565b65", "#7a3a94", "#c9486b", "#f58a3c", "#fce98a"),
        "grey": _GREY,
    },
}


def class_colour(code: int) -> str:
    """The colour of a class. Past the palette, hues follow the golden angle."""
    if code < len(CLASSES):
        return CLASSES[code]
    channels = colorsys.hls_to_rgb(code * 0.381966 % 1, (0.42, 0.62)[code % 2], 0.55)
    return "#" + "".join(f"{round(255 * channel):02x}" for channel in channels)


def palette(class_count: int) -> dict[str, Any]:
    """All that the stage needs to colour a scene in either theme."""
    return {"classes": [class_colour(code) for code in range(max(class_count, len(CLASSES)))], **SCALES}
