import pytest

from data_contracts.errors import InvalidSettingError
from gadmore_core.methods.gadmore import GadMoreSettings


def test_a_dotted_name_changes_one_value():
    before = GadMoreSettings()
    after = before.updated({"training.epochs": 3, "training.learning_rate": 1})
    assert after.flat() == before.flat() | {"training.epochs": 3, "training.learning_rate": 1}


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"training.epoch": 3}, "no setting training.epoch; choose from .*training.epochs"),
        ({"training": 3}, "no setting training"),
        ({"training.epochs": 2.5}, "epochs must be a whole number"),
        ({"training.epochs": True}, "epochs must be a whole number"),
        ({"training.learning_rate": float("nan")}, "learning_rate must be a number from"),
        ({"training.whole_graphs": "no"}, "must be true or false"),
        ({"model.width": 0}, "from 1 to"),
        ({"model.top_k": 6}, "only 5 experts"),
    ],
)
def test_a_bad_setting_is_explained(changes, message):
    with pytest.raises(InvalidSettingError, match=message):
        GadMoreSettings().updated(changes)
