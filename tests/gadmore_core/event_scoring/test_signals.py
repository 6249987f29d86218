import numpy as np
import pandas as pd
import pytest
from scipy import special

from gadmore_core import Detector, read_graph
from gadmore_core.event_scoring import event_evidence
from gadmore_core.event_scoring._surges import _surges
from gadmore_core.event_scoring._tails import Tails
from gadmore_core.event_scoring._weighing import contributions, event_scores
from gadmore_core.learning import surprises_of
from tests.payments import payments


@pytest.mark.parametrize("by_pair", [False, True])
@pytest.mark.parametrize("seed", range(3))
def test_surges_agree_with_a_plain_table_of_counts(seed, by_pair):
    rng = np.random.default_rng(seed)
    rows = pd.DataFrame(
        {"node": rng.integers(4, size=400), "other": rng.integers(-1, 3, size=400)}
    ).assign(time=100 * rng.random(400) ** 3)
    rows = rows.sort_values(["node", "time"], ignore_index=True)
    starts = rows["node"].to_numpy().searchsorted(np.arange(5))
    found = _surges(starts, rows["time"].to_numpy(), rows["other"].to_numpy(), by_pair, 0, 5, 20)

    rows["stretch"] = rows["time"] // 5
    for row, value in zip(rows.itertuples(), found, strict=True):
        own = rows[(rows["node"] == row.node) & ((rows["other"] == row.other) | (not by_pair))]
        counts = own["stretch"].value_counts()
        count = counts.pop(row.stretch)
        usual = np.expm1(np.log1p(counts).sum() / max(len(counts), 10)) + 0.05
        expected = np.log(count / usual) * (count - 1) / (count + 3) / 1.5
        assert value == pytest.approx(expected, abs=1e-5)


def test_a_tail_is_a_z_score_that_outliers_cannot_make_common():
    z = special.ndtri((np.arange(20_000) + 0.5) / 20_000)
    values = np.concatenate([np.exp(z), np.full(60, np.exp(5)), [np.nan]])
    found = surprises_of(Tails(values).steps(is_high=True))
    bulk = np.flatnonzero(z < 2)
    assert found[bulk] == pytest.approx(np.maximum(z[bulk], 0), abs=0.12)
    # By its rank alone, each of the sixty would have a z-score of 3.
    assert found[-2] == pytest.approx(4.6, abs=0.3)
    assert found[-1] == 0


def test_a_value_is_judged_within_its_group():
    rng = np.random.default_rng(0)
    groups = np.arange(40_000) % 2
    values = np.append(rng.lognormal(5 * groups, 0.5), [40.0, 40.0])
    tails = Tails(values, np.append(groups, [0, 1]))
    high, low = (surprises_of(tails.steps(is_high=way))[-2:] for way in (True, False))
    assert high[0] > 2.3 > 0.01 > high[1]
    assert low[1] > 2 > 0.01 > low[0]


def test_a_sentence_quotes_its_own_row_though_failed_rows_are_in_no_history():
    rng, table = np.random.default_rng(0), payments()
    table["status"] = rng.choice(["settled", "declined"], len(table), p=[0.7, 0.3])
    table["channel"] = rng.choice(["card", "web", "cash"], len(table))
    evidence = event_evidence(Detector.pretrained().examine(read_graph(table)))
    (signal,) = (own for own in evidence.signals if own.weighed_as == "new categories")
    for event, row in table.iterrows():
        expected = f"Has channel {row['channel']}, which is unusual for {row['sender']!r}"
        assert signal.sentence(event) == expected


def test_the_table_of_factors_gives_the_sum_of_the_combiners_contributions():
    detector = Detector.pretrained()
    examination = detector.examine(read_graph(payments()))
    inputs = event_evidence(examination).inputs
    combiner = detector._method.event_combiner
    scores = event_scores(combiner, inputs)
    assert scores.max() > 5
    assert scores == pytest.approx(contributions(combiner, inputs).sum(axis=0), abs=1e-3)
