import gc

# A check is over in half a second, of which collecting garbage would take a tenth.
gc.freeze()
gc.set_threshold(100_000)

pytest_plugins = ["rlcheck.student.plugin"]


def pytest_unconfigure() -> None:
    gc.freeze()  # or Python would go through every object once more as it ends
