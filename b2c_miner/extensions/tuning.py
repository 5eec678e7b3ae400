"""The interpreter's own settings, for a worker."""

import gc
import sys


class Tuning:
    def __init__(self) -> None:
        # A page makes thousands of objects and next to no cycles. The default would look for them every 700.
        gc.set_threshold(20_000)
        # After each statement the database thread waits this long for a busy reactor, and holds its site's lock
        # meanwhile. At the default of 5 ms, workers on one site would take turns.
        sys.setswitchinterval(0.0005)
