"""A model that has learned from verdicts, on another export."""

import pickle

import numpy as np
import pytest
from pandas.testing import assert_frame_equal
from scipy import sparse

from data_contracts.storage.tensors import MODEL, read_tensors, write_tensors
from gadmore_core import Detector, Graph, UserError, read_graph
from tests.support import by_node, planted_graph


def verdicts(month, seed=0):
    ids = month.zero_shot["node_id"].sample(frac=1, random_state=seed)
    is_fraud = ids.isin(month.kind.index)
    return dict.fromkeys(ids[is_fraud][:50], 1) | dict.fromkeys(ids[~is_fraud][:250], 0)


def finds(scores, month):
    return scores["node_id"][:100].isin(month.kind.index).sum()


@pytest.fixture(scope="module")
def saved(detector, months, tmp_path_factory):
    path = tmp_path_factory.mktemp("lesson") / "model.safetensors"
    adapted = detector.adapt(months[0].graph, verdicts(months[0]))
    adapted.save(path)
    return path, adapted


def test_it_finds_more_next_month_and_says_why(saved, months):
    scores = Detector.load(saved[0]).score(months[1].graph)
    assert finds(scores, months[1]) >= finds(months[1].zero_shot, months[1]) + 5
    raised = scores.head(100).nlargest(5, "known_nodes")["reason"]
    assert raised.str.contains("Resembles the anomalies that were reviewed earlier in its ").all()
    parts = scores.loc[:, "reconstruction":].sum(axis=1)
    assert parts.to_numpy() == pytest.approx(scores["score"].to_numpy())


def test_the_file_and_a_pickled_copy_score_as_the_adapted_detector_does(saved, months):
    path, adapted = saved
    expected = adapted.score(months[1].graph)
    for copy in (Detector.load(path), pickle.loads(pickle.dumps(adapted))):
        assert_frame_equal(copy.score(months[1].graph), expected)


def test_the_file_holds_no_id_and_no_category(saved, months):
    content = saved[0].read_bytes()
    words = [*months[0].graph.node_ids, *months[0].accounts["product"].dropna().unique()]
    assert [word for word in words if word.encode() in content] == []
    assert b"column birth_year" in content


@pytest.mark.parametrize("column", ["birth_year", "channel", "booked_at"])
def test_a_missing_column_is_named(saved, months, column):
    tables = (table.drop(columns=column, errors="ignore") for table in months[1][:2])
    with pytest.raises(UserError, match=f"the column {column}, which this one lacks"):
        Detector.load(saved[0]).score(read_graph(*tables))


def test_other_letter_case_and_a_further_column_do_no_harm(saved, months):
    payments, accounts = months[1][:2]
    accounts = accounts.rename(columns=str.upper).assign(noise=np.arange(len(accounts)) % 7)
    model = Detector.load(saved[0])
    changed, plain = (
        model.score(graph) for graph in (read_graph(payments, accounts), months[1].graph)
    )
    assert len(set(changed["node_id"][:100]) & set(plain["node_id"][:100])) >= 90


def test_new_verdicts_build_on_a_loaded_model(saved, months, tmp_path):
    loaded, graph = Detector.load(saved[0]), months[1].graph
    before = loaded.score(graph)
    again = loaded.adapt(graph, {before["node_id"].iloc[-1]: 0})
    again.save(tmp_path / "twice.safetensors")
    for model in (again, Detector.load(tmp_path / "twice.safetensors")):
        assert model.score(graph)["node_id"][:100].equals(before["node_id"][:100])


def test_a_tree_that_reads_beyond_the_features_is_refused(saved, tmp_path):
    contents = read_tensors(saved[0], MODEL)
    contents.arrays["lessons.0.confirmed.model.features"][0, 0] = 10**6
    write_tensors(tmp_path / "bad.safetensors", MODEL, contents)
    with pytest.raises(UserError, match="damaged"):
        Detector.load(tmp_path / "bad.safetensors")


def test_words_keep_their_meaning_in_another_graph(detector, tmp_path):
    def graph_with_a_topic(seed):
        rng, has_topic = np.random.default_rng(seed), np.arange(600) % 10 == seed
        words = rng.random((600, 300)) < 0.03
        words[has_topic, :12] |= rng.random((60, 12)) < 0.4
        words[~has_topic, 12:24] |= rng.random((540, 12)) < 0.4 * (rng.random((540, 1)) < 0.3)
        edges = planted_graph(seed, 600).graph.edge_index
        return Graph(x=sparse.csr_array(words * 1.0), edge_index=edges), has_topic

    (first, labels), (second, wanted) = map(graph_with_a_topic, (0, 1))
    detector.adapt(first, dict(enumerate(labels[:200] * 1))).save(tmp_path / "words.safetensors")
    model = Detector.load(tmp_path / "words.safetensors")
    assert wanted[np.argsort(-by_node(model, second))[:60]].mean() > 0.7
    with pytest.raises(UserError, match="matrix of 300 features"):
        model.score(Graph(x=second.x[:, :200], edge_index=second.edge_index))
