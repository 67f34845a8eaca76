"""The package as users install it, outside the checkout."""

import os
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

from support.jobs import metrics_of

pytestmark = pytest.mark.live

CHECKOUT = Path(__file__).parents[2]


def wheel(folder):
    subprocess.run(["git", "clone", "--quiet", CHECKOUT, folder / "clone"], check=True)
    subprocess.run(
        [sys.executable, "-m", "build", "--outdir", folder, folder / "clone"], check=True, capture_output=True
    )
    return next(folder.glob("*.whl"))


@pytest.mark.parametrize("source", [wheel, lambda folder: f"git+{CHECKOUT.as_uri()}"], ids=["wheel", "git"])
def test_an_install_adds_one_package_whose_main_job_runs_offline(source, tmp_path, own_home, prefect_server):
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path / "venv"], check=True)
    pip = [sys.executable, "-m", "pip", "--python", tmp_path / "venv/bin/python"]
    subprocess.run([*pip, "install", "--quiet", "--no-deps", source(tmp_path)], check=True)
    (packages,) = (tmp_path / "venv").glob("lib/*/site-packages")
    assert [path.name for path in packages.iterdir() if path.suffix != ".dist-info"] == ["leakgauge"]

    # The dependencies are borrowed. A plain path does not bring the editable install along.
    (packages / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    command = tmp_path / "venv/bin/leakgauge"
    subprocess.run([command, "fetch"], cwd=tmp_path, check=True)
    offline = os.environ | {"HF_HUB_OFFLINE": "1"}
    subprocess.run([command, "run", "sample", "--out", "out"], cwd=tmp_path, env=offline, check=True)
    assert metrics_of(tmp_path / "out")["verified_coverage"] is not None
    assert (tmp_path / "out" / "report.html").is_file()
    assert (packages / "leakgauge" / "deployments" / "prefect.yaml").is_file()
