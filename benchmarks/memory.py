"""Time and peak memory of `gazeling annotate VIDEO`, Praat's process included."""

import sys
import tempfile
from pathlib import Path

from timing import GAZELING, cost

with tempfile.TemporaryDirectory() as folder:
    print(cost(GAZELING, "annotate", sys.argv[1], "--out", Path(folder, "t.eaf")))
