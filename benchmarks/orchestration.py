"""What the flow costs over the Python API on the same file, and what a cached rerun saves."""

import argparse
import sys

from harness import LEAKGAUGE, measure, workplace

API = "import sys, leakgauge; a = leakgauge.Anonymizer(); r = a.evaluate(a.run(sys.argv[1])); r.metrics, r.dataframe"


def compare_with_api(file):
    with workplace() as folder:
        api, _ = measure(sys.executable, "-c", API, file)
        flow, rerun = (measure(*LEAKGAUGE, "run", file, "--out", folder / "out")[0] for _ in range(2))
        print(f"API {api:.1f} s, flow {flow:.1f} s, cached rerun {rerun:.1f} s")
        print(f"the flow costs {flow / api - 1:+.1%}; the rerun is x{flow / rerun:.1f} faster")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", help="any input; one that takes some minutes is the steadiest")
    compare_with_api(parser.parse_args().file)
