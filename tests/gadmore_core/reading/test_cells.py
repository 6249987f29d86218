"""How one column's cells are typed."""

from datetime import UTC, datetime

import numpy as np
import pandas as pd
import pytest

from data_contracts.errors import InvalidDataError
from gadmore_core.reading import read_graph

NAN = np.nan


def column_of(cells, name="v", **options):
    nodes = pd.DataFrame({"id": [f"n{row}" for row in range(len(cells))], name: cells})
    edges = pd.DataFrame({"source": ["n0"], "target": ["n1"]})
    (column,) = read_graph(edges, nodes=nodes, **options).records.node_columns
    return column


def moment(*parts):
    return datetime(*parts, tzinfo=UTC).timestamp()


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["1.5", "2e3", "-4", ""], [1.5, 2000, -4, NAN]),
        (["1,5", "2", "0,25"], [1.5, 2, 0.25]),
        (["1,234.5", "12", "1,000,000"], [1234.5, 12, 1e6]),
        (["1.234,5", "12", "1.000.000"], [1234.5, 12, 1e6]),
        (["1\xa0234,5", "12 000"], [1234.5, 12000]),
        (["1'234.5", "12,34,567"], [1234.5, 1234567]),
        (["1,234", "950"], [1234, 950]),
        (["1.234", "950"], [1.234, 950]),
        (["$1,200.50", "-$3", "($4.25)", "$ -"], [1200.5, -3, -4.25, 0]),
        (["12,5 €", "3- €", "\u22127 €"], [12.5, -3, -7]),
        (["5 kg", "6 kg", "7"], [5, 6, 7]),
        (["\uff11\uff12", "3"], [12, 3]),
        (["1", "NA", "n/a", "NULL", "#DIV/0!", "-", "2.5"], [1, NAN, NAN, NAN, NAN, NAN, 2.5]),
    ],
)
def test_numbers_are_read_however_they_are_written(cells, expected):
    column = column_of(cells)
    assert column.kind == "number"
    np.testing.assert_array_equal(column.values, expected)


def test_a_number_that_reads_both_ways_follows_the_other_columns_or_the_option(write):
    edges = write("e.csv", "source,target\na,b\n")
    nodes = write("n.csv", "id;income;weight\na;1.234;70,5\nb;2.500;80\n")
    graph = read_graph(edges, nodes=nodes)
    assert graph.records.node_columns[0].values.tolist() == [1234, 2500]
    assert "in income, 1.234 is 1234" in str(graph.audit)
    assert column_of(["1,234", "950"], decimal=",").values.tolist() == [1.234, 950]


@pytest.mark.parametrize(
    "spelling",
    [
        "%Y-%m-%d %H:%M:%S",
        "%Y-%m-%dT%H:%M:%SZ",
        "%Y/%m/%d %H:%M",
        "%d.%m.%Y %H:%M:%S",
        "%d/%m/%Y %H:%M",
        "%m/%d/%Y %I:%M:%S %p",
        "%m/%d/%y %H:%M",
        "%d %b %Y %H:%M",
        "%d-%b-%y %H:%M:%S.%f",
        "%B %d, %Y at %I:%M %p",
        "%a, %d %b %Y %H:%M:%S GMT",
        "%a %b %d %H:%M:%S +0000 %Y",
        "%d-%b-%y %I.%M.%S.%f %p",
        "%Y%m%dT%H%M%S",
        "%d/%b/%Y:%H:%M:%S +0000",
    ],
)
def test_dates_are_read_however_they_are_written(spelling):
    moments = [datetime(2024, 1, 31, 0, 5), datetime(2023, 2, 3, 12, 30), datetime(1999, 12, 1, 23)]
    column = column_of([value.strftime(spelling) for value in moments])
    assert column.kind == "date"
    assert column.values.tolist() == [value.replace(tzinfo=UTC).timestamp() for value in moments]


@pytest.mark.parametrize(
    "cells",
    [
        [45322, 45323],
        [20240131, 20240201],
        [20240131000000, 20240201000000],
        ["2024-01-31 01:00 CET", "2024-01-31 19:00 EST"],
        [1706659200, 1706745600],
        [1706659200_000, 1706745600_000],
        ["2024-01-31 02:00+02:00", "2024-02-01"],
        pd.to_datetime(["2024-01-31", "2024-02-01"]),
    ],
)
def test_serial_numbers_unix_times_and_zones_give_the_same_moment(cells):
    column = column_of(cells, name="created_at")
    assert column.values.tolist() == [moment(2024, 1, 31), moment(2024, 2, 1)]


def test_the_order_of_day_and_month_is_never_guessed():
    cells = ["01/02/2024", "03/04/2024"]
    with pytest.raises(InvalidDataError, match=r"column v: .* day first or month first"):
        column_of(cells)
    assert column_of(cells, date_order="mdy").values[0] == moment(2024, 1, 2)
    assert column_of(["01.02.2024", "03.04.2024"]).values[0] == moment(2024, 2, 1)


def test_na_is_a_country_and_spellings_of_one_category_are_merged():
    column = column_of(["NA", "US", "us", "US", "", "NA", "caf\xe9", "cafe\u0301"])
    assert column.levels == ("US", "cafe\u0301", "NA")
    np.testing.assert_array_equal(column.values, [2, 0, 0, 0, NAN, 2, 1, 1])


@pytest.mark.parametrize("cells", [["yes", "No", ""], ["TRUE", "false", "NA"], [True, False, None]])
def test_truth_values(cells):
    np.testing.assert_array_equal(column_of(cells).values, [1, 0, NAN])


@pytest.mark.parametrize(("name", "cells"), [("v", ["007", "12"]), ("zip", ["90210", "10001"])])
def test_codes_are_categories(name, cells):
    assert set(column_of(cells * 3, name).levels) == set(cells)


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ([1.5, 3e20], "column v, row 1: '3e.20' is not within the limit"),
        ([*"12345", "about 6"], "column v, row 5: 'about 6' is not a number"),
        (["31/01/2024"] * 5 + ["30/02/2024"], "row 5: '30/02/2024' is not a date"),
        (["$5", "€5"], "mixes the units"),
    ],
)
def test_a_cell_that_does_not_fit_is_named(cells, message):
    with pytest.raises(InvalidDataError, match=message):
        column_of(cells)


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("marks", [",.", ".,", " ,", "'."])
def test_any_grouped_numbers_come_back_exactly(seed, marks):
    rng = np.random.default_rng(seed)
    values = (rng.lognormal(6, 4, 50) * rng.choice([-1, 1], 50)).round(2)
    cells = [f"{value:,.2f}".translate(str.maketrans(",.", marks)) for value in values]
    np.testing.assert_array_equal(column_of(cells).values, values)
