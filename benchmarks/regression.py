"""Builds a base commit and the working tree, times both in turns, and fails on a slowdown.

Each pair of fresh processes gives one ratio per workload, since a process keeps its luck with
memory layout for life. Workloads that look slower are measured again, in more pairs.
"""

import argparse
import io
import json
import os
import shutil
import subprocess
import sys
import tarfile
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from scipy import stats

ROOT = Path(__file__).parents[1]
TOLERATED = 1.1
FIRST_PAIRS, MORE_PAIRS, TURNS = 3, 9, 3


def git(*arguments):
    done = subprocess.run(["git", "-C", ROOT, *arguments], stdout=subprocess.PIPE)
    if done.returncode:
        sys.exit(2)
    return done.stdout


def build(ref, folder):
    """Installs a commit, or with None the working tree, into a folder of its own."""
    source = folder.with_suffix(".source")
    if ref:
        with tarfile.open(fileobj=io.BytesIO(git("archive", ref))) as archive:
            archive.extractall(source, filter="data")
    else:
        for name in git("ls-files", "-coz", "--exclude-standard").decode().split("\0"):
            if (ROOT / name).is_file():
                (source / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(ROOT / name, source / name)
    install = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--target"]
    subprocess.run([*install, folder, source], check=True)
    return folder


class Timer:
    """A process that times workloads on one build."""

    def __init__(self, stack, folder):
        command = [sys.executable, ROOT / "benchmarks" / "timer.py", folder]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        env = os.environ | {"PYTHONPATH": str(folder), "OPENBLAS_NUM_THREADS": "1"}
        self.process = stack.enter_context(subprocess.Popen(command, env=env, cwd=folder, **pipes))
        self.workloads = json.loads(self.process.stdout.readline())

    def __call__(self, workload):
        print(workload, file=self.process.stdin, flush=True)
        return float(self.process.stdout.readline())


def measure(base, head, pairs, only=None):
    """For each workload that both builds have, head's time over base's in each pair."""
    ratios = {}
    for pair in range(pairs):
        with ExitStack() as stack:
            timers = [Timer(stack, folder) for folder in (base, head)]
            for workload in only or [w for w in timers[1].workloads if w in timers[0].workloads]:
                times = np.empty((TURNS, 2))
                for turn in range(TURNS):
                    for side in (0, 1) if (pair + turn) % 2 else (1, 0):
                        times[turn, side] = timers[side](workload)
                ratios.setdefault(workload, []).append(np.median(times[:, 1] / times[:, 0]))
    return ratios


def is_slower(ratios):
    """Beyond the tolerance, and beyond noise by a sign test."""
    above = int((np.array(ratios) > 1 + (TOLERATED - 1) / 2).sum())
    beyond_noise = stats.binomtest(above, len(ratios), alternative="greater").pvalue < 0.02
    return np.median(ratios) > TOLERATED and beyond_noise


def judge(base, head):
    ratios = measure(base, head, FIRST_PAIRS)
    if suspects := [name for name, found in ratios.items() if np.median(found) > TOLERATED]:
        ratios |= measure(base, head, MORE_PAIRS, suspects)
    slower = [name for name in suspects if is_slower(ratios[name])]
    for name, found in ratios.items():
        spread = f"({min(found):.2f} to {max(found):.2f})"
        print(f"{name:32} {np.median(found):5.2f}x {spread}", "SLOWER" * (name in slower))
    print(f"Slower than the base: {', '.join(slower)}." if slower else "No slowdown beyond noise.")
    return int(bool(slower))


def main():
    parser = argparse.ArgumentParser(prog="make bench-compare", description=__doc__)
    parser.add_argument("base", metavar="BASE", help="a git ref")
    parser.add_argument("--repeat", type=int, default=1, help="judge the same builds this often")
    arguments = parser.parse_args()
    with TemporaryDirectory() as temporary:
        base, head = (
            build(arguments.base, Path(temporary, "base")),
            build(None, Path(temporary, "head")),
        )
        if hasattr(os, "sched_setaffinity"):
            os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
        sys.exit(max(judge(base, head) for _ in range(arguments.repeat)))


if __name__ == "__main__":
    main()
