"""The benchmarks still run, on small inputs. What they time is not checked."""

import subprocess
import sys
from pathlib import Path

import pytest

from leakgauge import score_files
from leakgauge.sample import SAMPLE

pytestmark = pytest.mark.live

BENCHMARKS = Path(__file__).parents[2] / "benchmarks"


def benchmark(name, *arguments, given=None):
    command = [sys.executable, BENCHMARKS / f"{name}.py", *map(str, arguments)]
    return subprocess.run(command, input=given, check=True, stdout=subprocess.PIPE, text=True).stdout


def test_quality_is_measured_on_any_gold_format(tmp_path):
    (tmp_path / "names.conll").write_text("Nora B-PER\nVance I-PER\nwrote O\n")
    (tmp_path / "tickets.jsonl").write_bytes(SAMPLE.with_name("predictions.jsonl").read_bytes())
    printed = benchmark("quality", "sample", f"{tmp_path / 'names.conll'}=person", "--audit", tmp_path)

    assert "| names | 1.000 |" in printed
    audited = score_files(SAMPLE, tmp_path / "tickets.jsonl")["hidden"]
    assert printed.endswith(f"| {audited:.3f} |\n")


def test_a_contender_reports_its_spans():
    job = '{"warm_up": ["Hello"], "sets": {"one": ["Mail nora@example.org"]}}'
    assert '"spans": {"one": [[[5, 21, "email"]]]}' in benchmark("contender", "rules", given=job)


@pytest.mark.parametrize(
    ("command", "printed"),
    [
        ("alignment --size 2000", "surrogate"),
        ("filter --size 100", "many_values"),
        ("known_values --help", "usage"),
        ("patterns --size 1000", "judge x"),
        ("scans --records 1", "| pooled | 1 |"),
        ("unaided_recall sample", "| Reported |"),
        # These need Presidio or take minutes, so only their imports are tried.
        *(
            (f"{name} --help", "usage")
            for name in (
                "calibrate",
                "calibrate_damage",
                "linkage",
                "llm_concurrency",
                "orchestration",
                "corrections",
                "pages",
                "peers",
                "pipe",
                "prompts",
                "review",
                "risk",
                "scale",
                "sources",
            )
        ),
    ],
)
def test_the_script_runs(command, printed):
    assert printed in benchmark(*command.split())
