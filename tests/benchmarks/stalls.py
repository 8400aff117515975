"""The longest stall of the window at each page, view and dialog, on 100,000 rows.

A stall is one turn of the event loop. Its time on the clock grows with the machine's load, so two more are given:
the clock less the time that the window's thread stood in line for a core (Linux only), and that thread's CPU time.
The last stop opens a file that does not exist, so its error is expected.
"""

import argparse
import time
from itertools import chain
from pathlib import Path

import numpy as np
from PySide6.QtCore import QEvent

from tests.benchmarks.measure import Stage
from tests.gui.tour import Tour
from tests.tables import mixed

LIMIT_MS = 100
SCHEDULER = Path("/proc/thread-self/schedstat")


def clocks():
    in_line = int(SCHEDULER.read_text().split()[1]) / 1e9 if SCHEDULER.exists() else 0.0
    now = time.perf_counter()
    return 1_000 * np.array([now, now - in_line, time.thread_time()])


def longest_stall(stage, action):
    longest, step, calm_turns = np.zeros(3), action, 0
    while calm_turns < 3:
        started = clocks()
        step()
        stage.application.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        longest = np.maximum(longest, clocks() - started)
        step = stage.application.processEvents
        calm_turns = 0 if stage.document.jobs.is_busy() else calm_turns + 1
        time.sleep(0.005)
    return longest


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=100_000)
    stage, too_long = Stage(), []
    stage.settle()
    tour = Tour(stage.window, mixed(parser.parse_args().rows))
    print(f"{'Longest stall, in ms':44}{'clock':>8}{'no load':>8}{'CPU':>8}")
    try:
        for name, action in chain(tour.arrival(), tour.comparisons(), tour.everywhere()):
            clock, without_load, cpu = longest_stall(stage, action)
            print(f"{name:44}{clock:8.0f}{without_load:8.0f}{cpu:8.0f}", flush=True)
            if without_load > LIMIT_MS:
                too_long.append(name)
    finally:
        stage.document.close()
    print(f"Above {LIMIT_MS} ms without load: {'; '.join(too_long) or 'none'}")


if __name__ == "__main__":
    main()
