"""PNG, SVG and PDF."""

from io import BytesIO
from typing import Any

from gcncore.export.lettering import TYPESETTING, one_line
from gcncore.export.order import Order
from gcncore.export.picture import still


def picture(format: str, order: Order) -> bytes:
    figure, file = still(order.slides[0], order), BytesIO()
    with TYPESETTING:
        figure.savefig(file, format=format, metadata={"Title": one_line(order.title)}, **_whole(figure))
    return file.getvalue()


def document(order: Order) -> bytes:
    """A page for each slide."""
    from matplotlib.backends.backend_pdf import PdfPages

    pages: Any = PdfPages(file := BytesIO(), metadata={"Title": one_line(order.title)})
    for slide, place in order.each():
        figure = still(slide, order, place)
        with TYPESETTING:
            pages.savefig(figure, **_whole(figure))
    with TYPESETTING:
        pages.close()
    return file.getvalue()


def _whole(figure: Any) -> dict[str, Any]:
    """Whatever the user's matplotlibrc says."""
    return {"dpi": figure.dpi, "bbox_inches": False, "facecolor": "auto", "transparent": False}
