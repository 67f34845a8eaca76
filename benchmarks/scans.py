"""Gold records printed and scanned, against the same records as text. It needs the extra `ocr` and Tesseract."""

import argparse
import logging
import os
import random
import re
import subprocess
import tempfile
import time
import unicodedata
from collections import Counter, defaultdict
from concurrent.futures import ProcessPoolExecutor
from difflib import SequenceMatcher
from functools import cache
from itertools import chain, islice, zip_longest
from pathlib import Path

import numpy as np
from gold_sets import GoldSet, print_head, print_row, share
from PIL import Image, ImageDraw, ImageFilter, ImageFont

from leakgauge import Anonymizer, AnonymizerConfig
from leakgauge.formats.documents.kinds import write_pages
from leakgauge.formats.documents.pages.page import Box
from leakgauge.formats.documents.pages.sheet import edited_pages
from leakgauge.formats.documents.readings import Readings
from leakgauge.formats.documents.template import Template
from leakgauge.formats.labelled import read_gold
from leakgauge.formats.source import open_source
from leakgauge.storage.cache import Cache

DPI, WIDTH, HEIGHT, MARGIN = 200, 1654, 2339, 160
FONTS = ["DejaVuSans.ttf", "DejaVuSerif.ttf", "DejaVuSansMono.ttf"]
WORD = re.compile(r"[^\W_]+")


def set_in_type(text, font):
    """Each word's offset and place on the page, or None for a text that does not fit on one."""
    words, x, y = [], MARGIN, MARGIN
    for found in re.finditer(r"\n|\S+", text):
        width = font.getlength(found[0].strip())
        if found[0] == "\n" or x + width > WIDTH - MARGIN:
            x, y = MARGIN, y + round(1.3 * font.size)
        if y > HEIGHT - MARGIN or width > WIDTH - 2 * MARGIN:
            return None
        if found[0] != "\n":
            words.append((found.start(), found[0], x, y))
            x += width + font.getlength(" ")
    return words


def scan(words, font, chance):
    """The page, and the middle of each letter and digit on it, by offset."""
    page, skew, middles = Image.new("L", (WIDTH, HEIGHT), 245), chance.uniform(-2, 2), {}
    cos, sin = np.cos(np.radians(skew)), np.sin(np.radians(skew))
    for start, word, x, y in words:
        ImageDraw.Draw(page).text((x, y), word, 25, font)
        for index, letter in enumerate(word):
            if letter.isalnum():
                across = x + font.getlength(word[: index + 1]) - font.getlength(letter) / 2 - WIDTH / 2
                down = y + 0.65 * font.size - HEIGHT / 2
                middles[start + index] = WIDTH / 2 + across * cos + down * sin, HEIGHT / 2 - across * sin + down * cos
    page = page.rotate(skew, Image.Resampling.BICUBIC, fillcolor=245).filter(ImageFilter.GaussianBlur(0.6))
    noise = np.random.default_rng(chance.getrandbits(32))
    grey = np.array(page) + noise.normal(0, 8, (HEIGHT, WIDTH))
    grey[noise.random(grey.shape) < 0.0002] = 60  # dust
    return Image.fromarray(grey.clip(0, 255).astype(np.uint8)), middles


def printable(gold, fonts, seed):
    """Its records that fit on a page and have something to hide, in a seeded order."""
    records, chance = list(read_gold(gold.path)), random.Random(f"{seed} {gold.name}")
    chance.shuffle(records)
    for record in records:
        font = ImageFont.truetype(chance.choice(fonts), round(chance.choice((9, 10, 11)) * DPI / 72))
        if any(span.needs_masking for span in record.gold) and (words := set_in_type(record.text, font)):
            yield gold.name, record, *scan(words, font, chance)


def visible_on(page, text, middles):
    """The offsets of the letters that the output shows, and of those that were blanked, by their printed places."""
    covered = {index for edit in page.edits for index in range(edit.start, edit.end)}
    visible, outside = set(), dict(middles)
    for start, end, place in page.sheet.placed:
        box, inside = place.box, []
        for offset, middle in middles.items():
            x, y, *_ = Box.around([middle], box.angle)
            if box.left <= x <= box.right and box.top <= y <= box.bottom:
                inside.append(offset)
                outside.pop(offset, None)
        # The rest of a word that is covered in part is drawn again, so each letter is followed to what was read.
        printed = "".join(text[offset] for offset in inside)
        read = [index for index in range(start, end) if page.text[index].isalnum()]
        matcher = SequenceMatcher(None, printed, "".join(page.text[index] for index in read), autojunk=False)
        for kind, first, last, first_read, last_read in matcher.get_opcodes():
            if kind == "equal":
                pairs = zip(inside[first:last], read[first_read:last_read], strict=True)
                visible.update(offset for offset, index in pairs if index not in covered)
            elif not covered.issuperset(read[first_read:last_read] or range(start, end)):
                visible.update(inside[first:last])
    dark = page.sheet.picture.min(axis=2) < 140
    blanked = {
        one for one, (x, y) in outside.items() if dark[int(y) - 6 : int(y) + 7, int(x) - 5 : int(x) + 6].sum() < 6
    }
    return visible | (outside.keys() - blanked), blanked


def words_in(text):
    """Without accents, since Tesseract reads every language with its English model here."""
    return Counter(WORD.findall(re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", text.lower()))))


def tesseract(path):
    command, environment = ["tesseract", path, "-", "--psm", "6"], os.environ | {"OMP_THREAD_LIMIT": "1"}
    return words_in(subprocess.run(command, env=environment, check=True, capture_output=True, text=True).stdout)


def count(record, as_text, visible, blanked, read):
    masked = {index for edit in as_text.edits for index in range(edit.start, edit.end)}
    spans = [
        {index for index in range(span.start, span.end) if record.text[index].isalnum()}
        for span in record.gold
        if span.needs_masking
    ]
    personal = set().union(*spans)
    others = [found for found in WORD.finditer(record.text) if personal.isdisjoint(range(*found.span()))]
    other = words_in(" ".join(found[0] for found in others))
    spared = words_in(" ".join(found[0] for found in others if masked.isdisjoint(range(*found.span()))))
    return Counter(
        pages=1,
        spans=len(spans),
        text=sum(span <= masked for span in spans),
        scan=sum(span.isdisjoint(visible) for span in spans),
        blanked=sum(span.isdisjoint(visible) and not span.isdisjoint(blanked) for span in spans),
        other=other.total(),
        other_read=(other & read).total(),
        spared=spared.total(),
        spared_read=(spared & read).total(),
    )


@cache
def default_anonymizer():
    logging.disable(logging.WARNING)  # each page would say that it was read by OCR
    return Anonymizer(AnonymizerConfig())


def measure(source, record, middles):
    """With the CPU seconds that the scan took, from reading to writing."""
    as_text = default_anonymizer().run([record.text]).outcomes[0].output
    started = time.process_time()
    output = default_anonymizer().run(source).outcomes[0].output
    (document,) = open_source(source, AnonymizerConfig(), with_documents=True, cache=Cache.at()).records()
    if not output or not as_text:
        raise SystemExit("A record failed, so the figures would not be those of the sample.")
    edited = Template.unpack(document.template), document.text, output.edits, Readings(Cache.at()).sheet
    with (written := source.with_suffix(".out.png")).open("wb") as stream:
        write_pages(stream, *edited)
    seconds = time.process_time() - started
    visible, blanked = visible_on(next(edited_pages(*edited)), record.text, middles)
    return count(record, as_text, visible, blanked, tesseract(written)) + Counter(seconds=seconds)


def measure_all(chosen, folder, jobs):
    """The counts by set."""
    counts, pending = defaultdict(Counter), []
    with ProcessPoolExecutor(jobs) as processes:
        for number, (name, record, picture, middles) in enumerate(chosen):
            picture.save(source := folder / f"{number}.png", dpi=(DPI, DPI), compress_level=0)
            pending.append((name, processes.submit(measure, source, record, middles)))
        for name, result in pending:
            counts[name] += result.result()
    return counts


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gold", nargs="*", default=["sample"], help="files in any gold format, drawn from in turn")
    parser.add_argument("--records", type=int, default=60)
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--fonts", nargs="+", default=FONTS, help="names or paths of TrueType files")
    parser.add_argument("--keep", type=Path, help="a folder in which the scans and their outputs stay")
    arguments = parser.parse_args()
    sets = [printable(GoldSet(one), arguments.fonts, arguments.seed) for one in arguments.gold]
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["LEAKGAUGE_HOME"] = scratch
        (folder := arguments.keep or Path(scratch)).mkdir(parents=True, exist_ok=True)
        chosen = islice(filter(None, chain.from_iterable(zip_longest(*sets))), arguments.records)
        counts = measure_all(chosen, folder, arguments.jobs)
    shares = {
        "`hidden` as text": ("text", "spans"),
        "`hidden` as scans": ("scan", "spans"),
        "Hidden with the help of blanking": ("blanked", "spans"),
        "Other words readable": ("other_read", "other"),
        "Of those that the text keeps": ("spared_read", "spared"),
    }
    print_head("Set", "Pages", "Spans", *shares, "CPU seconds a page")
    for name, one in (*counts.items(), ("pooled", sum(counts.values(), Counter()))):
        figures = (one[part] / one[whole] if one[whole] else None for part, whole in shares.values())
        print_row(name, one["pages"], one["spans"], *map(share, figures), f"{one['seconds'] / one['pages']:.1f}")


if __name__ == "__main__":
    main()
