"""The package as users install it, outside the checkout. Only what is committed is built."""

import os
import subprocess
import sys
import sysconfig
from pathlib import Path
from zipfile import ZipFile

import pytest

from support.jobs import metrics_of

pytestmark = pytest.mark.live

CHECKOUT = Path(__file__).parents[2]
PACKAGED = ("src/leakgauge", "flows", "tasks", "deployments")


def run(*command, **options):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, **options).stdout


def clone(folder, *, links):
    run("git", "clone", "--quiet", "--config", f"core.symlinks={links}", CHECKOUT, folder / "clone")
    assert (folder / "clone/src/leakgauge/flows").is_dir() == links
    return folder / "clone"


def build_wheel(checkout, *, from_sdist):
    run(sys.executable, "-m", "build", *([] if from_sdist else ["--wheel"]), checkout)
    (wheel,) = checkout.glob("dist/*.whl")
    return wheel


def packaged_files(checkout):
    """The name in a wheel of each tracked file of the package."""
    links = {f"src/leakgauge/{folder}" for folder in PACKAGED}
    tracked = set(run("git", "ls-files", *PACKAGED, cwd=checkout).splitlines()) - links
    return {f"leakgauge/{name.removeprefix('src/leakgauge/')}" for name in tracked}


def files_in(wheel):
    with ZipFile(wheel) as archive:
        return {name for name in archive.namelist() if ".dist-info/" not in name}


@pytest.fixture
def run_installed(tmp_path, own_home, prefect_server, monkeypatch):
    """Installs into an empty environment, runs the main job offline, and gives its metrics."""
    monkeypatch.delenv("PYTHONPATH", raising=False)

    def install_and_run(*source):
        venv = tmp_path / "venv"
        run(sys.executable, "-m", "venv", "--without-pip", venv)
        run(sys.executable, "-m", "pip", "--python", venv / "bin/python", "install", "--quiet", "--no-deps", *source)
        # The dependencies are borrowed. A plain path does not bring this checkout's editable install along.
        (packages,) = venv.glob("lib/*/site-packages")
        (packages / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
        command, offline = venv / "bin/leakgauge", os.environ | {"HF_HUB_OFFLINE": "1"}
        run(command, "fetch", cwd=tmp_path)
        run(command, "run", "sample", "--out", "out", cwd=tmp_path, env=offline)
        assert (tmp_path / "out/report.html").is_file()
        return metrics_of(tmp_path / "out")

    return install_and_run


@pytest.mark.parametrize("from_sdist", [False, True], ids=["directly", "from-sdist"])
def test_a_checkout_without_links_builds_a_whole_wheel_that_runs_the_main_job(from_sdist, tmp_path, run_installed):
    checkout = clone(tmp_path, links=False)
    wheel = build_wheel(checkout, from_sdist=from_sdist)
    assert files_in(wheel) == packaged_files(checkout)
    assert run_installed(wheel)["verified_coverage"] is not None


def test_an_editable_install_without_links_runs_the_main_job(tmp_path, run_installed):
    assert run_installed("--editable", clone(tmp_path, links=False))["verified_coverage"] is not None


def test_a_checkout_with_links_builds_the_same_files(tmp_path):
    checkout = clone(tmp_path, links=True)
    assert files_in(build_wheel(checkout, from_sdist=True)) == packaged_files(checkout)


def test_an_install_from_git_runs_the_main_job(run_installed):
    assert run_installed(f"git+{CHECKOUT.as_uri()}")["verified_coverage"] is not None
