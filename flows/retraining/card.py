"""A version's model card: what it learned from, how it did, and what it is for."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

from data_contracts.wording import counted, listed
from flows.code_version import code_version
from flows.datasets.catalogue import SOURCE_SHAPES
from flows.reports.markdown import as_text, markdown_table
from flows.retraining.decision import CANDIDATE, CHAMPION, Decision
from gadmore_core.methods.registry import DEFAULT_METHOD

ABOUT = (
    "A zero-shot graph anomaly detector, trained with the method {method}. The alias champion "
    "names the version in service, and each version has a model card."
)
_USE = (
    "**Use and limits**\n\n"
    "It orders the nodes of one graph for review. A high score says that a node is unusual, which "
    "is not evidence of wrongdoing. Scores are not probabilities, and do not compare between "
    "graphs. It assumes that anomalies are a few per cent of the nodes at most, and misses those "
    "that look ordinary. The generated graphs come from the generator that gadmore-plus practises "
    "on, so their figures say little about real graphs."
)


@dataclass(frozen=True)
class Training:
    method: str
    seed: int
    changes: Mapping[str, Any]
    graphs: Sequence[str]
    shapes: Collection[str]  # of those graphs
    left_out: Mapping[str, str]  # validation graphs, each with its reason
    taught: Mapping[
        str, int
    ]  # training graphs, each with the number of labels that it learned from


def model_card(
    training: Training, results: pd.DataFrame, means: pd.DataFrame, decision: Decision
) -> str:
    """The card as Markdown, from the validation `results`, their `means` and the `decision`."""
    changes = ", ".join(f"`{name}={value}`" for name, value in training.changes.items())
    code = code_version()
    facts = [
        f"Method: {training.method}, seed {training.seed}, with {changes or 'default settings'}",
        f"Trained without labels on: {listed(map(as_text, training.graphs), 30)}",
        *(
            f"Learned from {counted(count, 'label')} of {as_text(name)}, and judged on the rest"
            for name, count in training.taught.items()
        ),
        f"Code: gadmore {code['gadmore']}, source digest {code['source_digest']}",
        *(
            f"Left out of validation: {as_text(name)}, as {why}"
            for name, why in training.left_out.items()
        ),
    ]
    return _card(str(decision), _figures(results, means), facts)


def bundled_card() -> str:
    """The card of the version that holds the bundled weights."""
    return _card(
        f"The detector that ships with gadmore {code_version()['gadmore']}.",
        "It is the first champion, and `gadmore rollback --to bundled` returns to it. Its "
        "validation figures are on the card of each version that was compared with it.",
        [
            f"Method: {DEFAULT_METHOD}, seed 0, with default settings",
            f"Trained without labels on: {listed(SOURCE_SHAPES)}",
        ],
    )


def with_decision(card: str, decision: str) -> str:
    """The same card under a new headline, which replaces that of an earlier decision."""
    rest = re.sub(r"\A\*\*(Promoted|Rejected|Rolled back|Restored): .*\n\n", "", card)
    return f"**{decision}**\n\n{rest}"


def _card(headline: str, body: str, facts: Sequence[str]) -> str:
    training = "\n".join(f"- {fact}" for fact in facts)
    sections = [f"**{headline}**", body, "**Training**", training, _USE]
    return "\n\n".join(sections) + "\n"


def _figures(results: pd.DataFrame, means: pd.DataFrame) -> str:
    counts = results.groupby("set")["graph"].nunique()
    titles = {
        "generated": f"{counts['generated']} generated",
        "own": f"{counts.get('own')} of your own",
        "mean": "mean of the two sets",
    }
    shown = list(titles) if "own" in counts else ["generated"]
    cells = (100 * means).unstack("model").loc[shown].map("{:.2f}".format)
    models = {CANDIDATE: "this version", CHAMPION: "champion before"}
    cells.columns = pd.Index(
        f"{metric.upper()}, {models[model]}" for metric, model in cells.columns
    )
    return markdown_table(cells.rename(titles).rename_axis("validation graphs"))
