"""PNG, SVG and PDF."""

from io import BytesIO
from typing import Any

from gcncore.export.lettering import one_line, typesetting
from gcncore.export.order import Order
from gcncore.export.picture import still


def picture(format: str, order: Order) -> bytes:
    figure, file = still(order.slides[0], order), BytesIO()
    with typesetting():
        figure.savefig(file, format=format, metadata={"Title": one_line(order.title)})
    return file.getvalue()


def document(order: Order) -> bytes:
    """A page for each slide."""
    from matplotlib.backends.backend_pdf import PdfPages

    pages: Any = PdfPages(file := BytesIO(), metadata={"Title": one_line(order.title)})
    for slide, place in order.each():
        figure = still(slide, order, place)
        with typesetting():
            pages.savefig(figure)
    with typesetting():
        pages.close()
    return file.getvalue()
