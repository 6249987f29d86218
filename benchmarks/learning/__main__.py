"""What the bundled detector learns from verdicts, beside other tools.

    GADMORE_DATA_MIRROR=FOLDER python -m benchmarks.learning EXPORTS [SECTION...] [-o DIR]

`EXPORTS` has a subfolder for each labelled export. The peers are those of `benchmarks/peers.txt`.
"""

import argparse
from pathlib import Path

from benchmarks.learning import labels, next_month, review, rounds
from benchmarks.learning.sets import Sets

_SECTIONS = ("few", "many", "review", "next-month", "rounds")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("exports", type=Path)
    parser.add_argument("sections", nargs="*", metavar="|".join(_SECTIONS), default=_SECTIONS)
    parser.add_argument("-o", "--output", type=Path, default=Path(), help="where the plot goes")
    arguments = parser.parse_args()
    sets = Sets(arguments.exports)
    sections = (
        lambda: labels.few(sets),
        lambda: labels.many(sets),
        lambda: review.report(sets, arguments.output / "review.png"),
        next_month.report,
        lambda: rounds.report(sets),
    )
    if unknown := set(arguments.sections) - set(_SECTIONS):
        parser.error(f"there is no section {unknown.pop()}")
    for name, report in zip(_SECTIONS, sections, strict=True):
        if name in arguments.sections:
            report()


if __name__ == "__main__":
    main()
