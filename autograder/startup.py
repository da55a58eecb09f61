"""What each of our processes does first."""

import atexit
import gc


def collect_garbage_seldom() -> None:
    """Nearly all that we allocate stays in use, and looking through it costs a tenth of a run."""
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)  # or Python would look through it all once more as it ends
