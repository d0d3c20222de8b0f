"""The command line, which also writes to a file the longest that Ctrl-C would have gone unheard.

    python benchmarks/watched.py FILE ARGUMENT...

Python hears every signal at the same points, so a timer's signal stands in for Ctrl-C throughout.
"""

import signal
import sys
import time
from pathlib import Path

from tunegraph.cli import main

if __name__ == "__main__":
    file, heard = Path(sys.argv.pop(1)), [time.perf_counter()]
    signal.signal(signal.SIGALRM, lambda *_: heard.append(time.perf_counter()))
    signal.setitimer(signal.ITIMER_REAL, 0.1, 0.1)
    try:
        main()
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        file.write_text(str(max(map(float.__sub__, heard[1:], heard), default=0)))
