"""The steps from a spectral filter to the GCN layer, and what that layer can and cannot do. No torch."""
