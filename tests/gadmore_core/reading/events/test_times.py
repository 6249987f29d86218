"""Which column is the event's time, its placeholders, and its zone."""

import numpy as np
import pandas as pd
import pytest

from data_contracts import spelling
from data_contracts.errors import InvalidDataError, InvalidSettingError
from gadmore_core.reading import read_graph
from tests.payments import START, as_paid, paid_in, payments

PAID = payments()
TRUTH, TIME, BARE = as_paid(PAID), PAID["time"], PAID.drop(columns="time")
SECONDS = (TIME - pd.Timestamp(0)).dt.total_seconds()
OPENED = START - pd.to_timedelta(
    PAID["sender"].map(lambda name: sum(name.encode()) ** 2 % 900), "D"
)


@pytest.mark.parametrize(
    "columns",
    [
        {"account_opened": OPENED, "booked": TIME},
        {"aangemaakt": OPENED, "moment": TIME},
        {"date": OPENED, "when_paid": TIME},
        {"ValDt": TIME + pd.Timedelta(days=2), "BookgDt": TIME},
        {"updated_at": TIME + pd.Timedelta(days=40), "created_at": TIME},
        {"ingested_at": TIME + pd.Timedelta(days=40), "timeStamp": SECONDS},
        {"timestamp": SECONDS * np.resize([1, 1000], len(PAID))},
        {"txn_date": TIME.dt.strftime("%Y%m%d"), "txn_time": TIME.dt.strftime("%H%M%S")},
        {"Year": TIME.dt.year, "Month": TIME.dt.month, "Day": TIME.dt.day, "Time": TIME.dt.time},
        {"export_date": START, "Buchungstag": TIME},
    ],
)
def test_the_events_own_time_is_found_among_other_dates(columns):
    assert paid_in(BARE.assign(**columns)) == TRUTH


def test_a_date_that_describes_the_account_is_never_the_time():
    assert read_graph(BARE.assign(aangemaakt=OPENED)).records.time is None
    assert read_graph(PAID, time="none").records.time is None


def test_two_unrelated_dates_are_refused():
    table = BARE.assign(alku=TIME, loppu=TIME + pd.Timedelta(days=90))
    with pytest.raises(InvalidDataError, match=r"alku and loppu could each be.*--time"):
        read_graph(table)
    assert paid_in(table, time="alku") == TRUTH


@pytest.mark.parametrize(
    ("times", "placeholder"),
    [
        (TIME.astype(str), "1970-01-01 00:00:00"),
        (TIME.astype(str), "1969-12-31 19:00:00"),
        (TIME.astype(str), "0000-00-00 00:00:00"),
        (TIME.astype(str), "0001-01-01"),
        (TIME.astype(str), "9999-12-31 23:59:59"),
        (TIME.dt.strftime("%d/%m/%Y %H:%M:%S"), "01/01/1900 00:00:00"),
        (SECONDS, 0),
        (SECONDS * 1000, -1),
        (SECONDS, 253402300799),
        (TIME.dt.strftime("%Y%m%d%H%M%S"), "99991231235959"),
    ],
)
def test_a_placeholder_date_is_empty(times, placeholder):
    missing = np.arange(len(PAID)) % 50 == 7
    graph = read_graph(PAID.assign(time=times.mask(missing, placeholder)))
    np.testing.assert_array_equal(graph.records.time.values, SECONDS.mask(missing))
    assert f"in time, {missing.sum()} dates such as" in str(graph.audit)


def test_real_dates_around_1970_stay():
    for times in (pd.to_datetime(TIME.index, unit="s"), pd.to_datetime(TIME.index - 99, unit="D")):
        assert not np.isnan(read_graph(PAID.assign(time=times)).records.time.values).any()
    table = PAID.assign(time=TIME.mask(TIME.index == 0, pd.Timestamp(0)))
    assert read_graph(table, exact_dates=True).records.time.values[0] == 0


def test_a_log_that_runs_on_from_day_to_day_shows_its_date_order():
    times = pd.Timestamp("2025-03-01") + (TIME - START) / 3
    for spelling_ in ("%d/%m/%Y %H:%M:%S", "%m/%d/%Y %H:%M:%S"):
        events = read_graph(PAID.assign(time=times.dt.strftime(spelling_))).events()
        assert (events["time"] == times.dt.floor("s")).all()
    with pytest.raises(InvalidDataError, match="--date-order"):
        read_graph(PAID.assign(time=times.dt.strftime("%d/%m/%Y")))


BERLIN = pd.to_datetime(["2025-01-15 23:30", "2025-07-15 23:30"]).tz_localize("Europe/Berlin")
WALL = ["2025-01-15 23:30", "2025-07-15 23:30"]


@pytest.mark.parametrize(
    ("columns", "options", "zones"),
    [
        ({"time": [time.isoformat() for time in BERLIN]}, {}, ["UTC+01:00", "UTC+02:00"]),
        ({"time": BERLIN.strftime("%d %b %Y %H:%M %Z")}, {}, ["CET", "CEST"]),
        ({"time": BERLIN}, {}, ["CET", "CEST"]),
        ({"time": WALL, "Time Zone": ["CET", "CEST"]}, {}, ["CET", "CEST"]),
        ({"time": WALL}, {"time_zone": "Europe/Berlin"}, ["CET", "CEST"]),
        (
            {"time": [time.timestamp() for time in BERLIN]},
            {"time_zone": "Europe/Berlin"},
            ["CET", "CEST"],
        ),
    ],
)
def test_times_are_held_in_utc_and_shown_in_the_exports_zone(columns, options, zones):
    time = read_graph(pd.DataFrame({"from": "a", "to": "b"} | columns), **options).records.time
    assert time.values.tolist() == [moment.timestamp() for moment in BERLIN]
    shown = [spelling.cell(time, value) for value in time.values]
    assert shown == [f"{wall} {zone}" for wall, zone in zip(WALL, zones, strict=True)]


def test_an_unknown_zone_is_refused():
    with pytest.raises(InvalidSettingError, match="no time zone 'Berlin'"):
        read_graph(PAID, time_zone="Berlin")


def test_a_rare_day_that_no_calendar_has_is_empty_but_one_in_another_order_is_refused():
    def log(odd, count=1000):
        times = ["06/13/1998-07:55"] * count + [odd]
        return pd.DataFrame({"from": range(count + 1), "to": range(1, count + 2), "time": times})

    graph = read_graph(log("07/32/1998-05:31"))
    assert graph.events()["time"][999:].tolist() == [pd.Timestamp("1998-06-13 07:55"), pd.NaT]
    assert "1 impossible date such as '07/32/1998-05:31'" in str(graph.audit)
    for table, options in (
        (log("07/32/1998-05:31"), {"exact_dates": True}),
        (log("07/32/1998-05:31", count=500), {}),
        (log("31/07/1998-05:31"), {"date_order": "mdy"}),
        (log("soon"), {}),
    ):
        with pytest.raises(InvalidDataError, match="is not a date"):
            read_graph(table, **options)
