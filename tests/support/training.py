"""Gold with a label that no model knows."""

import json
from random import Random

SHIPS = ("Argo", "Beagle", "Calypso", "Endurance", "Fram", "Nautilus", "Pequod", "Vasa")
CREW = ("Ann Lee", "Omar Haddad", "Ingrid Berg", "Kofi Mensah", "Lucia Ferrari")


def write_gold(path, count):
    random = Random(0)
    with path.open("w") as file:
        for number in range(count):
            values = {"PER": random.choice(CREW), "SHIP": random.choice(SHIPS)}
            text = f"{values['PER']} loaded {number + 2} crates aboard the {values['SHIP']} before dawn."
            spans = [
                {"start": text.index(value), "end": text.index(value) + len(value), "label": label}
                for label, value in values.items()
            ]
            print(json.dumps({"text": text, "spans": spans}), file=file)
    return path
