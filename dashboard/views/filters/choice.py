"""The choice of a filter's response."""

from dashboard import controls, text
from gcncore.spectral.responses import FILTERS, Filter


def filter_choice(largest: float) -> Filter:
    """Cutoffs are set as shares of λmax, so that they keep their sense on another graph or Laplacian."""
    name = controls.select("Filter", "filter", controls.titles(FILTERS))
    values = {}
    for parameter in FILTERS[name].parameters:
        key = f"filter.{name}.{parameter.name}"
        if parameter.of_spectrum:
            explanation = f"As a share of the largest eigenvalue, {text.number(largest)}."
            values[parameter.name] = largest * controls.number(
                parameter, key, format="percent", help=explanation
            )
        else:
            values[parameter.name] = controls.number(parameter, key)
    return FILTERS[name].build(**values)
