import pytest

from data_contracts.errors import InvalidSettingError, UserError
from flows.benchmark.plan import make_plan
from flows.study.plan import make_study_plan
from gadmore_core.methods.registry import METHODS


@pytest.mark.parametrize("methods", ["gadmore", " GADMORE, gadmore,", ["gadmore"]])
def test_methods_may_be_spelled_loosely(methods):
    assert make_plan("paper", methods, 1, {}).methods == ("gadmore",)


def test_given_settings_win_over_the_suites():
    plan = make_plan("demo", "all", 3, {"gadmore.model.width": 8})
    assert (plan.methods, plan.seeds) == (tuple(METHODS), (0, 1, 2))
    model = plan.new_method("gadmore").settings.model
    assert (model.width, model.expert_width) == (8, 16)


def test_a_suites_settings_for_other_methods_are_dropped():
    assert all(name.startswith("gadmore.") for name in make_plan("demo", "gadmore", 1, {}).changes)


def test_the_paper_suite_changes_no_setting():
    assert make_plan("paper", "all", 5, {}).changes == {}


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"suite": "big"}, "choose from paper, extended, demo"),
        ({"suite": "tests"}, "by its absolute path"),
        ({"methods": "gadmore,magic"}, "no method 'magic'"),
        ({"methods": ""}, "no method ''"),
        ({"seeds": 0}, "count from 1"),
        ({"settings": {"epochs": 1}}, "must start with one of the run's methods"),
        ({"settings": {"gadmore.training.epochs": -1}}, "epochs must be"),
    ],
)
def test_a_bad_request_is_explained(change, message):
    with pytest.raises(InvalidSettingError, match=message):
        make_plan(**{"suite": "demo", "methods": "all", "seeds": 1, "settings": {}} | change)


def test_a_method_that_borrows_a_trained_model_shares_its_settings():
    plan = make_plan("paper", "gadmore-norm", 1, {"gadmore.model.width": 8})
    assert plan.new_method("gadmore-norm").settings.model.width == 8


@pytest.mark.parametrize(
    ("study", "settings", "message"),
    [
        ("magic", {}, "choose from ablation"),
        ("curvature", {"gadmore.model.width": 8}, "start with curvature"),
        ("curvature", {"curvature.epochs": -1}, "epochs must be"),
    ],
)
def test_a_bad_study_is_explained(study, settings, message):
    with pytest.raises(InvalidSettingError, match=message):
        make_study_plan(study, "demo", 1, settings)


@pytest.mark.parametrize(
    ("suite", "seed", "settings", "is_bundled"),
    [
        ("real", 0, {}, True),
        ("real", 0, {"gadmore-plus.num_tasks": 2400}, True),  # the default
        ("real", 0, {"gadmore-plus.num_tasks": 2399}, False),
        ("real", 1, {}, False),
        ("paper", 0, {}, False),
    ],
)
def test_the_bundled_weights_stand_in_only_for_their_own_training(
    suite, seed, settings, is_bundled
):
    plan = make_plan(suite, "all", 2, settings)
    for name in ("gadmore-plus", "gadmore-plus-10shot"):
        assert plan.is_bundled(name, seed) == is_bundled != plan.needs_sources(name, seed)
    assert plan.needs_sources("gadmore", seed) and not plan.needs_sources("row-count", seed)


def test_a_folders_graphs_get_distinct_names_that_mlflow_and_file_systems_take(tmp_path):
    folder = tmp_path / "Cases"
    folder.mkdir()
    with pytest.raises(UserError, match="there is no graph in"):
        make_plan(str(folder), "degree", 1, {})
    names = {
        "2024/March (final).edges.csv": "2024-March-final",
        "Bank/edges.csv.gz": "Bank",
        "bank.npz": "bank-2",
        "edges.csv": "Cases",
        "mean.csv": "mean-2",
        "reddit.pt.zip": "reddit-2",
    }
    for name in names:
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).touch()
    datasets = make_plan(str(folder), "degree", 1, {}).datasets
    assert {one.origin.name: one.name for one in datasets if one.role == "target"} == names
