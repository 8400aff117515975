"""The default comparison on tables of extreme shapes, through the command line."""

import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
import psutil

from tests.benchmarks.measure import measured
from tests.tables import ROOT, mixed, patients


def many_levels():
    frame = mixed(30_000, numbers=8)
    frame.insert(0, "shop", [f"shop {code}" for code in np.random.default_rng(0).integers(0, 10_500, len(frame))])
    return frame


def many_classes():
    from sklearn.datasets import make_blobs

    values, classes = make_blobs(5_000, 20, centers=100, cluster_std=6, random_state=0)
    return pd.DataFrame(values.round(3)).add_prefix("x").assign(kind=[f"kind {index}" for index in classes])


def many_texts():
    """Twelve words each, from 30,000 made-up ones of uneven frequency. Each class prefers some."""
    random, rows = np.random.default_rng(0), 100_000
    letters = np.array(list("abcdefghijklmnopqrstuvwxyz"))
    words = np.array(["".join(random.choice(letters, size)) for size in random.integers(2, 10, 30_000)])
    classes, drawn = random.integers(0, 4, rows), (len(words) ** random.random((rows, 12))).astype(int) - 1
    drawn[:, :3] += np.where(drawn[:, :3] > 20, classes[:, None] - drawn[:, :3] % 4, 0)
    texts = [" ".join(own) for own in words[drawn]]
    return pd.DataFrame({"message": texts, "kind": np.array(["order", "refund", "fault", "other"])[classes]})


SHAPES = {
    "wide": lambda: patients(100, 2, columns=20_000),
    "levels": many_levels,
    "classes": many_classes,
    "texts": many_texts,
    "long": lambda: mixed(1_000_000, numbers=20, categories=9),
}


def main():
    for name in sys.argv[1:] or SHAPES:
        with tempfile.TemporaryDirectory() as folder:
            frame = SHAPES[name]()
            frame.to_csv(Path(folder, "table.csv"), index=False)
            shape, target = frame.shape, frame.columns[-1]
            del frame
            command = [sys.executable, ROOT / "main.py", "run", "table.csv", "--target", target, "--out", "out"]
            with psutil.Popen(command, cwd=folder, stdout=subprocess.DEVNULL) as process, measured(process) as found:
                assert process.wait() == 0
            print(f"{name}, {shape[0]:,} × {shape[1]:,}: {found.seconds:.0f} s, peak {found.peak:,.0f} MB")
            summary = pd.read_csv(Path(folder, "out", "summary.csv")).fillna({"note": ""})
            print(
                summary[["classifier", "status", "accuracy", "train_seconds", "predict_seconds", "note"]].to_string(
                    index=False
                ),
                flush=True,
            )


if __name__ == "__main__":
    main()
