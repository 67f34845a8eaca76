"""What the flow costs over the Python API on the same file, and what a cached rerun saves.

With --against: a warm run with no Prefect server configured, side by side with another install.
"""

import argparse
import os
import shlex
import sys
import tempfile
from statistics import median

from harness import LEAKGAUGE, measure, workplace

API = "import sys, leakgauge; a = leakgauge.Anonymizer(); r = a.evaluate(a.run(sys.argv[1])); r.metrics, r.dataframe"


def compare_with_api(file):
    with workplace() as folder:
        api, _ = measure(sys.executable, "-c", API, file)
        flow, rerun = (measure(*LEAKGAUGE, "run", file, "--out", folder / "out")[0] for _ in range(2))
        print(f"API {api:.1f} s, flow {flow:.1f} s, cached rerun {rerun:.1f} s")
        print(f"the flow costs {flow / api - 1:+.1%}; the rerun is x{flow / rerun:.1f} faster")


def compare_with_install(file, other, rounds):
    """The two take turns, each with folders of its own. The first round only fills those."""
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("PREFECT_")}
    installs = {"this": (LEAKGAUGE, inherited), "other": (shlex.split(other), inherited | {"PYTHONPATH": ""})}
    seconds = {name: [] for name in installs}
    with tempfile.TemporaryDirectory() as folder:
        for _ in range(1 + rounds):
            for name, (command, environment) in installs.items():
                homes = {"LEAKGAUGE_HOME": f"{folder}/{name}/home", "PREFECT_HOME": f"{folder}/{name}/prefect"}
                run = [*command, "run", file, "--out", f"{folder}/{name}/out"]
                seconds[name].append(measure(*run, environment=environment | homes)[0])
    for name, (first, *warm) in seconds.items():
        print(f"{name}: first {first:.1f} s, warm {median(warm):.1f} s ({min(warm):.1f} to {max(warm):.1f})")
    print(f"a warm run takes {median(seconds['this'][1:]) / median(seconds['other'][1:]):.0%} of the other's time")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", help="any input; against the API, one that takes some minutes is the steadiest")
    parser.add_argument("--against", metavar="COMMAND", help="the other install's command, such as old/bin/leakgauge")
    parser.add_argument("--rounds", type=int, default=5, help="warm runs of each install")
    arguments = parser.parse_args()
    if arguments.against:
        compare_with_install(arguments.file, arguments.against, arguments.rounds)
    else:
        compare_with_api(arguments.file)
