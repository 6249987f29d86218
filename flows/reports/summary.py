"""A run's tables as one Markdown text, with notes that say what the figures cover."""

from collections.abc import Mapping

from data_contracts.storage.manifests import RunManifest
from flows.reports.paper_figures import has_paper_figures


def summary_markdown(tables: Mapping[str, str], manifest: RunManifest) -> str:
    """`tables` are Markdown, by title."""
    sections = [f"**{title}**\n\n{table}" for title, table in tables.items()]
    return "\n\n".join([*sections, *_notes(manifest)]) + "\n"


def _notes(manifest: RunManifest) -> list[str]:
    count = len(manifest.seeds)
    targets = [name for name, graph in manifest.graphs.items() if graph["role"] != "source"]
    over = f"mean ± standard deviation over {count} seeds" if count > 1 else "one seed"
    notes = [
        f"The {manifest.suite} suite, in percent, {over}. The mean covers {', '.join(targets)}."
    ]
    if any(has_paper_figures(method, graph) for method in manifest.settings for graph in targets):
        notes.append(
            "Figures in brackets are the paper's, with its mean taken over the same graphs."
        )
    notes += [f"**{method} failed** with `{cause}`" for method, cause in manifest.failures.items()]
    if manifest.missing:
        notes.append(f"Not available, and so not covered: {', '.join(manifest.missing)}.")
    if manifest.changes:
        changes = ", ".join(f"`{name}={value}`" for name, value in manifest.changes.items())
        notes.append(f"Changed from the default settings: {changes}.")
    if any(graph["labels"] == "generated" for graph in manifest.graphs.values()):
        notes.append(
            "These graphs are generated and their anomalies planted: the figures show that the "
            "pipeline works, and say nothing about accuracy on real graphs."
        )
    return notes
