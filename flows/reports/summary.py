"""A run's tables as one Markdown text, with notes that say what the figures cover."""

from collections.abc import Mapping
from pathlib import PurePath
from typing import Any

from data_contracts.storage.manifests import RunManifest
from data_contracts.wording import counted
from flows.reports.markdown import as_text
from flows.reports.paper_figures import has_paper_figures


def summary_markdown(tables: Mapping[str, str], manifest: RunManifest) -> str:
    """`tables` are Markdown, by title."""
    sections = [f"**{title}**\n\n{table}" for title, table in tables.items()]
    return "\n\n".join([*sections, *_notes(manifest)]) + "\n"


def _notes(manifest: RunManifest) -> list[str]:
    count = len(manifest.seeds)
    targets = {name: graph for name, graph in manifest.graphs.items() if graph["role"] != "source"}
    public = [name for name, graph in targets.items() if graph["labels"] != "own"]
    suite = as_text(PurePath(manifest.suite).name)
    over = f"mean ± standard deviation over {count} seeds" if count > 1 else "one seed"
    notes = [f"The {suite} suite, in percent, {over}. The mean covers {', '.join(targets)}."]
    if any(has_paper_figures(method, graph) for method in manifest.settings for graph in public):
        notes.append(
            "Figures in brackets are the paper's, with its mean taken over the same graphs."
        )
    notes += _label_notes(targets)
    if manifest.bundled:
        notes.append(
            f"Seed 0 of {' and '.join(manifest.bundled)} scored with the bundled weights, and was "
            "not trained in this run."
        )
    notes += [f"**{method} failed** with `{cause}`" for method, cause in manifest.failures.items()]
    if manifest.missing:
        notes.append(f"Not available, and so not covered: {', '.join(manifest.missing)}.")
        notes.append(
            "\n".join(f"- {name}: {as_text(why)}" for name, why in manifest.missing.items())
        )
    if manifest.changes:
        changes = ", ".join(f"`{name}={value}`" for name, value in manifest.changes.items())
        notes.append(f"Changed from the default settings: {changes}.")
    if any(graph["labels"] == "generated" for graph in manifest.graphs.values()):
        notes.append(
            "These graphs are generated and their anomalies planted: the figures show that the "
            "pipeline works, and say nothing about accuracy on real graphs."
        )
    return notes


def _label_notes(targets: Mapping[str, Mapping[str, Any]]) -> list[str]:
    """Say which targets have nodes without a label, labels without a node, or simulated labels."""
    partial, skipped, simulated = [], [], []
    for name, graph in targets.items():
        if graph.get("labelled") != graph.get("nodes"):
            partial.append(f"{graph['labelled']:,} of {graph['nodes']:,} in {name}")
        if count := graph.get("skipped_labels"):
            skipped.append(f"{counted(count, 'label')} in {name}")
        if graph["labels"] == "simulated":
            simulated.append(name)
    notes = {
        "Only the labelled nodes are judged": partial,
        "Skipped, because the graph has no such id": skipped,
        "Simulated, and not observed": simulated,
    }
    return [f"{opening}: {'; '.join(items)}." for opening, items in notes.items() if items]
