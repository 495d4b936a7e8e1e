"""python -m tests.snapshots: record every snapshot again, and show what has changed, to be kept or thrown away."""

import os
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).parent

recorded = subprocess.run([sys.executable, "-m", "pytest", "-q", HERE], env=os.environ | {"RECORD_SNAPSHOTS": "1"})
subprocess.run(["git", "diff", "--color-words", HERE], cwd=HERE)
sys.exit(recorded.returncode)
