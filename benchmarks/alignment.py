"""How the time to align grows with a record's length, and how much of what was replaced is recovered."""

import argparse
import time
from random import Random

from faker import Faker

from leakgauge.measure.audit.recover import recover_spans

STYLES = {
    "placeholder": lambda name: "<PERSON>",
    "mask": lambda name: "*" * len(name),
    "deletion": lambda name: "",
    "surrogate": lambda name: " ".join(f"Z{word[::-1].lower()}" for word in name.split()),
}


def varied() -> list[tuple[str, str]]:
    faker, random = Faker(), Random(0)
    faker.seed_instance(0)
    return [
        (f"{faker.first_name()} {faker.last_name()}", f" {faker.sentence(random.randint(3, 25)).lower()} ")
        for _ in range(20_000)
    ]


def measure(lines: list[tuple[str, str]], size: int, style: str) -> tuple[float, float]:
    """CPU seconds, and the share of the names' letters that is recovered."""
    original, output, length, hidden = [], [], 0, set()
    for name, rest in lines:
        if length >= size:
            break
        hidden.update(length + at for at, letter in enumerate(name) if letter.isalnum())
        original.append(name + rest)
        output.append(STYLES[style](name) + rest)
        length += len(name + rest)
    started = time.process_time()
    spans = recover_spans("".join(original), "".join(output)) or []
    seconds = time.process_time() - started
    return seconds, sum(at in hidden for span in spans for at in range(span.start, span.end)) / len(hidden)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=1_000_000, help="characters, up to a million")
    largest = parser.parse_args().size
    texts = {
        "varied": varied(),
        "one sentence": [("Nora Vance", " asked about the bill again. ")] * 30_000,
        "one word": [("Nora", " no" * 30 + " ")] * 11_000,
    }
    print(f"{'text':14}{'style':13}{'seconds':>8}{'over a tenth':>15}{'recovered':>11}")
    for kind, lines in texts.items():
        for style in STYLES:
            (small, _), (large, share) = (measure(lines, size, style) for size in (largest // 10, largest))
            print(f"{kind:14}{style:13}{large:8.1f}{large / small:15.0f}{share:11.4f}", flush=True)


if __name__ == "__main__":
    main()
