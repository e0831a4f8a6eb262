"""Filters for `apply_filter`. Any other function of λ works there too."""

from gcncore.spectral.responses import band_pass, heat, high_pass, low_pass

__all__ = ["band_pass", "heat", "high_pass", "low_pass"]
