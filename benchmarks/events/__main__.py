"""How well and how fast the bundled detector scores single events.

    python -m benchmarks.events FOLDER [SECTION...]

`FOLDER` has `nodes/cards/edges.csv`, `events/cards-frauds.csv` and `events/darpa_original.zip`.
The section `speed` needs snapml, from `benchmarks/peers.txt`.
"""

import argparse
from importlib import import_module
from pathlib import Path

_SECTIONS = ("zero-shot", "labels", "speed")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("sections", nargs="*", metavar="|".join(_SECTIONS), default=_SECTIONS)
    arguments = parser.parse_args()
    if unknown := set(arguments.sections) - set(_SECTIONS):
        parser.error(f"there is no section {unknown.pop()}")
    for name in arguments.sections:
        import_module(f"benchmarks.events.{name.replace('-', '_')}").report(arguments.folder)


if __name__ == "__main__":
    main()
