"""Eigenpairs of a Laplacian: each component alone, by whichever method suits it, and checked."""
