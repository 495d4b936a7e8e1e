"""The `bvtui` command, and `python -m bvtui`."""

import os


def main() -> None:
    # The matrices are small, so more BLAS threads would only spin.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    from bvtui.cli import cli

    cli(prog_name="bvtui")


if __name__ == "__main__":
    main()
