"""A run's folder at a remote address. As on local disk, `metrics.json` goes first and comes last."""

import glob
import json
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from leakgauge.errors import InputError
from leakgauge.formats.remote.place import Place, open_place
from leakgauge.storage.run_folder import FORMAT_VERSION, METRICS, PRIVATE, RUN_MARKER

_FIGURES = (METRICS, "report.html")


def check_remote_folder(address: str, given: str | None = None) -> None:
    """Refuse a folder that is not ours, or that holds the remote input `given`."""
    if glob.has_magic(address):
        raise InputError("The output's address must not be a pattern.")
    if given and f"{given}/".startswith(f"{address.rstrip('/')}/"):
        raise InputError(f"The output folder {address} holds the input: give --out another folder.")
    with open_place(address) as place:
        if place.kind() == "file":
            raise InputError(f"{address} is a file: give --out a folder.")
        names = place.entries()
        if RUN_MARKER not in names and any(not name.startswith(".") for name in names):
            raise InputError(f"{address} holds files that leakgauge did not write: give --out a new or empty folder.")
        _list_outputs(place, listed_outputs(place))  # shows before any work that it can be written


def upload_run(folder: Path, address: str, *, with_private: bool, with_output: bool) -> None:
    """Replace the results at the address with those in the local folder."""
    with open_place(str(folder)) as local:
        paths = [path for name in listed_outputs(local) for path in (folder / name, *(folder / name).rglob("*"))]
    files = [path.relative_to(folder) for path in paths if path.is_file()]
    files = [file for file in files if (with_private if _is_private(file) else with_output or _is_figures(file))]
    names = sorted({file.parts[0] for file in files})
    with open_place(address) as place:
        earlier = listed_outputs(place)
        if foreign := sorted(place.entries().keys() & {*names} - {*earlier}):
            raise InputError(f"{foreign[0]} in {address} was not written by leakgauge: move it away.")
        _list_outputs(place, sorted({*earlier, *names}))
        for path in (METRICS, *(f"{name}/{METRICS}" for name in earlier if "." not in name), *earlier):
            (place / path).remove()
        for private in {file.parts[: file.parts.index(PRIVATE) + 1] for file in filter(_is_private, files)}:
            (place / "/".join(private)).make_private_folder()

        def send(file: Path) -> None:
            (place / file.as_posix()).upload(folder / file)

        with ThreadPoolExecutor(place.transfers) as pool:
            list(pool.map(send, (file for file in files if file.name != METRICS)))
        for file in sorted((file for file in files if file.name == METRICS), key=lambda file: -len(file.parts)):
            if file == Path(METRICS):
                _list_outputs(place, names)
            send(file)


def listed_outputs(place: Place) -> list[str]:
    try:
        listed = json.loads((place / RUN_MARKER).read() or b"{}").get("outputs", [])
    except (ValueError, AttributeError):
        return []
    return [name for name in place.entries() if name in listed]


def _is_private(file: Path) -> bool:
    """An audit of several outputs has a private folder in the folder of each."""
    return file.parts[0] != "anonymized" and PRIVATE in file.parts[:2]


def _is_figures(file: Path) -> bool:
    return file.parts[0] != "anonymized" and file.name in _FIGURES and len(file.parts) <= 2


def _list_outputs(place: Place, names: list[str]) -> None:
    (place / RUN_MARKER).write(json.dumps({"format_version": FORMAT_VERSION, "outputs": names}).encode())
