"""The `bvtui` command, and `python -m bvtui`."""

import gc
import os


def main() -> None:
    # The matrices are small, so more BLAS threads would only spin.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Start-up makes many objects and frees none, so collecting at the usual rate only slows it.
    gc.set_threshold(50_000)
    from bvtui.cli import cli

    cli(prog_name="bvtui")


if __name__ == "__main__":
    main()
