"""Python's cycle collector, tuned for a worker."""

import gc

ALLOCATIONS_BETWEEN_RUNS = 20_000


class Collector:
    """A page makes thousands of objects and next to no cycles. The default would look for them every 700."""

    def __init__(self) -> None:
        gc.set_threshold(ALLOCATIONS_BETWEEN_RUNS)
