"""Writes a weighted mean of models that were trained on from one another. It forgets less than the last alone."""

import argparse
import shutil
from pathlib import Path

from leakgauge.detect.classifier.sources import CONFIG, INT8_WEIGHTS, TOKENIZER
from leakgauge.detect.classifier.weights import Weights, write_int8
from leakgauge.train.results import REPORT


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", nargs="+", metavar="FOLDER=SHARE", help="the settings are those of the last")
    parser.add_argument("--out", type=Path, required=True)
    args = parser.parse_args()
    shares = {Path(folder): float(share) for folder, _, share in (one.rpartition("=") for one in args.models)}
    models = [(Weights(folder / INT8_WEIGHTS), share / sum(shares.values())) for folder, share in shares.items()]
    mean = {name: sum(model.floats(name) * share for model, share in models) for name in models[0][0].names}
    args.out.mkdir(parents=True, exist_ok=True)
    write_int8(args.out / INT8_WEIGHTS, mean)
    for name in (CONFIG, TOKENIZER, REPORT):
        shutil.copy([*shares][-1] / name, args.out)


if __name__ == "__main__":
    main()
