"""Graph Fourier modes, filters and graph convolutional networks.

The names below, and `gcncore.nn`, are the public interface. Importing this package loads no torch.
"""

from gcncore.errors import InputError
from gcncore.graph import Graph

__all__ = ["Graph", "InputError"]
