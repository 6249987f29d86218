import pytest

from data_contracts.errors import InvalidDataError
from gadmore_core.reading import read_labels


@pytest.mark.parametrize(
    "text",
    [
        "node_id,label\n007,1\n12,0\n",
        "007,1\n12,0\n",
        "Reviewed in May\n\nIs_Fraud;Account\nyes;007\nNO;12\n",
        ",account,note,verdict\n0,007,called,fraud\n1,9,,\n2,12,,legit\n",
        "node_id,disposition\n007,True Positive\n12,false_positive\n",
        "who,what\n007,1.0\n9,NA\n12,0.0\n",
        "node_id,score,rank,flagged,group_id,label\n007,9,1,false,,1\n12,8,2,true,1,0\n",
    ],
)
def test_labels_are_read_however_they_are_saved(write, text):
    found = read_labels(write("l.csv", text))
    assert found.to_dict("list") == {"node_id": ["007", "12"], "label": [1, 0]}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id,label\na,1\nb,2\n", "column label, row 3: '2' is not a label"),
        ("id,label\na,1\na,0\n", "row 3: 'a' is labelled both"),
        ("id,label\na,1\n,0\n", "column id, row 3: the id is missing"),
        ("id,is_legit\na,1\n", "suggests that 1 means normal"),
        ("node_id,false_positive\na,1\n", "suggests that 1 means normal"),
        ("node_id,isWhitelisted\na,yes\n", "suggests that 1 means normal"),
        ("id,label\na,\n", "no row has a label"),
        ("node_id,score,rank,flagged\na,9,1,true\n", "name them node_id and label"),
    ],
)
def test_bad_labels_are_explained(write, text, message):
    with pytest.raises(InvalidDataError, match=f"l.csv.*{message}"):
        read_labels(write("l.csv", text))
