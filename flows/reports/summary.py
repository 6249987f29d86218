"""The results table, summarised over seeds, as Markdown."""

from statistics import fmean

import pandas as pd

from data_contracts.storage.manifests import RunManifest
from flows.reports.paper_figures import PAPER_FIGURES

METRICS = ("auroc", "auprc")
_ABSENT = "-"


def summary_markdown(results: pd.DataFrame, manifest: RunManifest) -> str:
    """One table per method, then notes that say what the figures cover."""
    tables = [
        f"**{method}**\n\n{_table(str(method), rows, manifest)}"
        for method, rows in results.groupby("method", sort=False)
    ]
    return "\n\n".join([*tables, *_notes(results, manifest)]) + "\n"


def _table(method: str, rows: pd.DataFrame, manifest: RunManifest) -> str:
    graphs = list(rows["dataset"].unique())
    published = PAPER_FIGURES.get(method, {})
    header = ["Graph", "Labels", "AUROC", "AUPRC"]
    compared = any(graph in published for graph in graphs)
    if compared:
        header += ["Paper AUROC", "Paper AUPRC"]

    def line(title: str, labels: str, covered: list[str]) -> list[str]:
        by_seed = rows[rows["dataset"].isin(covered)].groupby("seed")[list(METRICS)].mean() * 100
        cells = [title, labels, *(_mean_and_spread(by_seed[metric]) for metric in METRICS)]
        if all(graph in published for graph in covered):
            columns = zip(*(published[graph] for graph in covered), strict=True)
            cells += [f"{fmean(column):.2f}" for column in columns]
        return cells + [_ABSENT] * (len(header) - len(cells))

    lines = [header, ["---"] * 2 + ["---:"] * (len(header) - 2)]
    lines += [line(graph, manifest.graphs[graph]["labels"], [graph]) for graph in graphs]
    lines.append(line(f"mean of {len(graphs)}", "", graphs))
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


def _mean_and_spread(values: pd.Series) -> str:
    spread = f" ± {values.std(ddof=0):.1f}" if len(values) > 1 else ""
    return f"{values.mean():.1f}{spread}"


def _notes(results: pd.DataFrame, manifest: RunManifest) -> list[str]:
    count = len(manifest.seeds)
    over = f"mean ± standard deviation over {count} seeds" if count > 1 else "one seed"
    notes = [
        f"Zero-shot, {manifest.suite} suite, in percent, {over}. "
        f"The mean covers {', '.join(results['dataset'].unique())}."
    ]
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
