"""All that there is to show about a node or a ring. The report and the review app both use it."""

from gadmore_core.findings.cases._case import Case
from gadmore_core.findings.cases._casebook import Casebook
from gadmore_core.findings.cases._figures import Figures
from gadmore_core.findings.cases._left_out import LeftOut, left_out_of, read_in_full
from gadmore_core.findings.cases._picture import Box, Line, Picture, picture_of
from gadmore_core.findings.cases._rows import Cell, Rows, rows_of, sorted_events
from gadmore_core.findings.cases._surroundings import MARKS, Surroundings
from gadmore_core.findings.cases._templates import TEMPLATES, digest_of, templates
from gadmore_core.findings.cases._timeline import timeline_of

__all__ = [
    "MARKS",
    "TEMPLATES",
    "Box",
    "Case",
    "Casebook",
    "Cell",
    "Figures",
    "LeftOut",
    "Line",
    "Picture",
    "Rows",
    "Surroundings",
    "digest_of",
    "left_out_of",
    "picture_of",
    "read_in_full",
    "rows_of",
    "sorted_events",
    "templates",
    "timeline_of",
]
