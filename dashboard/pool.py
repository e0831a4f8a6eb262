"""The queue for training, which lets a few visitors train at once in the order in which they asked."""

import os
import threading
from collections.abc import Hashable


class Pool:
    """Places go to visitors, not to jobs, so that a model and its baseline train side by side."""

    def __init__(self, size: int) -> None:
        self.size = size
        self._line: dict[Hashable, set[Hashable]] = {}
        self._lock = threading.Lock()

    def place(self, visitor: Hashable, job: Hashable) -> int:
        """Join the queue or stay in it. 0 means that the job may work, and 1 that it is next."""
        with self._lock:
            self._line.setdefault(visitor, set()).add(job)
            return max(0, list(self._line).index(visitor) + 1 - self.size)

    def leave(self, visitor: Hashable, job: Hashable) -> None:
        with self._lock:
            self._line.get(visitor, set()).discard(job)
            if not self._line.get(visitor):
                self._line.pop(visitor, None)


POOL = Pool(max(2, (os.cpu_count() or 1) // 4))
