"""The report of a scored graph: one HTML file that loads nothing from anywhere."""

from flows.reports.page._render import write_report

__all__ = ["write_report"]
