"""The report of a scored graph: one HTML file that loads nothing from anywhere."""

from gadmore_core.findings.report._render import write_report

__all__ = ["write_report"]
