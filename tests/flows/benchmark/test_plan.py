import pytest

from data_contracts.errors import InvalidSettingError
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
