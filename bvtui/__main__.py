"""The `bvtui` command, and `python -m bvtui`."""

import gc
import os


def main() -> None:
    # The matrices are small, so more BLAS threads would only spin.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(200_000)  # start-up makes many objects and frees none
    from bvtui.cli import cli

    cli(prog_name="bvtui")


if __name__ == "__main__":
    main()
