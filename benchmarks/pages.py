"""How a PDF's time and memory grow with its pages, and how a picture past the limit is refused. Needs Linux."""

import argparse
import resource
import struct
import subprocess
import textwrap
import time
import zlib

import pypdfium2 as pdfium
from faker import Faker
from harness import LEAKGAUGE, measure, workplace
from pypdf import PdfWriter
from pypdf.generic import DictionaryObject, NameObject, StreamObject

_LINES, _CHARACTERS = 45, 90
_FONT = {"/Type": "/Font", "/Subtype": "/Type1", "/BaseFont": "/Helvetica"}
_MEMORY_CAP = 2 * 2**30


def as_object(value):
    if isinstance(value, str):
        return NameObject(value)
    return DictionaryObject({NameObject(name): as_object(item) for name, item in value.items()})


def write_letters(path, pages):
    fake = Faker(use_weighting=False)
    fake.seed_instance(pages)
    writer = PdfWriter()
    for _ in range(pages):
        text = " ".join(f"{fake.name()} wrote from {fake.email()}. {fake.paragraph(6)}" for _ in range(_LINES))
        lines = " ".join(f"({line}) '" for line in textwrap.wrap(text, _CHARACTERS)[:_LINES])
        page, content = writer.add_blank_page(595, 842), StreamObject()
        content.set_data(f"BT /F 11 Tf 16 TL 60 790 Td {lines} ET".encode())
        page[NameObject("/Resources")] = as_object({"/Font": {"/F": _FONT}})
        page.replace_contents(content)
    writer.write(path)
    return path


def write_scans(path, pages):
    for number, page in enumerate(pdfium.PdfDocument(write_letters(path, pages).read_bytes())):
        page.render(200 / 72, grayscale=True).to_pil().save(path, append=bool(number), resolution=200)
    return path


def write_huge_picture(path, side):
    """A valid PNG, made row by row, since decoding it would take more than the cap."""

    def chunk(content):
        return struct.pack(">I", len(content) - 4) + content + struct.pack(">I", zlib.crc32(content))

    packer = zlib.compressobj(1)
    rows = b"".join(packer.compress(bytes(1 + side)) for _ in range(side)) + packer.flush()
    header = struct.pack(">IIBBBBB", side, side, 8, 0, 0, 0, 0)
    path.write_bytes(b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR" + header) + chunk(b"IDAT" + rows) + chunk(b"IEND"))
    return path


def refuse(path):
    """Returns the seconds that it took, and the message."""
    started = time.perf_counter()
    ended = subprocess.run(
        [*LEAKGAUGE, "preview", path, "--detector", "rules"],
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (_MEMORY_CAP, _MEMORY_CAP)),
    )
    said = [line for line in (ended.stdout + ended.stderr).splitlines() if "limit" in line]
    if not ended.returncode or not said:
        raise SystemExit("The picture was not refused for its size. Is the extra ocr installed?")
    return time.perf_counter() - started, said[0]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pages", type=int, default=200, help="in the larger run")
    parser.add_argument("--scans", action="store_true", help="the pages are pictures, which OCR reads")
    given = parser.parse_args()
    with workplace() as folder:
        runs = []
        for pages in (given.pages // 10, given.pages):
            path = (write_scans if given.scans else write_letters)(folder / f"{pages}.pdf", pages)
            runs.append(measure(*LEAKGAUGE, "run", path, "--out", folder / "out"))
            size = (folder / "out/anonymized/000001.pdf").stat().st_size / pages / 1000
            print(f"{pages:,} pages: {runs[-1][0]:.1f} s, {runs[-1][1]:.0f} MB, {size:.0f} kB a page")
        print(f"time x{runs[1][0] / runs[0][0]:.2f}, peak memory x{runs[1][1] / runs[0][1]:.2f}")
        seconds, message = refuse(write_huge_picture(folder / "huge.png", 50_000))
        print(f"2.5 billion pixels under a cap of 2 GiB: x{seconds / runs[0][0]:.2f} of the smaller run. {message}")
