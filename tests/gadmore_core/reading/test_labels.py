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


@pytest.mark.parametrize(
    "text",
    [
        "node_id,label,date\n007,1,2025-11-30\n12,0,\n",
        "Reviewed On;Account;Verdict\n30.11.2025;007;fraud\n;12;normal\n",
        "id,label,opened,review_date\n007,1,2001-01-01,30 Nov 2025\n12,0,2002-02-02,\n",
    ],
)
def test_a_verdict_may_have_a_date(write, text):
    dates = read_labels(write("l.csv", text))["date"]
    assert str(dates[0].date()) == "2025-11-30" and dates.isna().tolist() == [False, True]


def test_the_date_of_the_node_is_not_that_of_its_verdict(write):
    assert "date" not in read_labels(write("l.csv", "id,label,opened_on\na,1,2025-11-30\n"))


def test_only_a_later_verdict_may_overturn_another(write):
    assert len(read_labels(write("l.csv", "id,label,date\na,0,2025-11-30\na,1,2025-12-01\n"))) == 2
    with pytest.raises(InvalidDataError, match="labelled both"):
        read_labels(write("l.csv", "id,label,date\na,0,2025-11-30\na,1,2025-11-30\n"))


@pytest.mark.parametrize(
    ("cell", "message"), [("01/02/2025", "could be day first or month first"), ("soon", "a date")]
)
def test_an_unclear_date_is_explained(write, cell, message):
    with pytest.raises(InvalidDataError, match=message):
        read_labels(write("l.csv", f"id,label,date\na,0,{cell}\n"))
