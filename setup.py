"""Lists the packages. Everything else is in pyproject.toml."""

from setuptools import find_namespace_packages, setup

# These install inside the package, since users' own Prefect projects have a `flows` too. The links to them in
# src/leakgauge are for the static tools only: an sdist drops them, and Git may check them out as plain files.
TOP_LEVEL = {f"leakgauge.{folder}": folder for folder in ("flows", "tasks", "deployments")}

packages = {*find_namespace_packages("src", include=["leakgauge", "leakgauge.*"]), *TOP_LEVEL}
for package, folder in TOP_LEVEL.items():
    packages |= {f"{package}.{name}" for name in find_namespace_packages(folder)}

setup(packages=sorted(packages), package_dir={"": "src", **TOP_LEVEL})
