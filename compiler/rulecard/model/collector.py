"""Holds back Python's garbage collector during work that makes many objects and few cycles."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def collecting_every(objects: int) -> Iterator[None]:
    """Or it would search what is being built again and again. A host that collects even less often is left alone."""
    young, *older = thresholds = gc.get_threshold()
    if young < objects:
        gc.set_threshold(young and objects, *older)
    try:
        yield
    finally:
        if young < objects:
            gc.set_threshold(*thresholds)
