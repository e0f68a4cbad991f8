from datetime import date, timedelta

import pytest

from turns.core.values.display import show_date, show_list, show_money, show_time
from turns.core.values.mentions import find_mentions

in_each_language = pytest.mark.parametrize("language", ["en", "zh"])


def test_values_are_written_as_each_language_writes_them():
    assert show_money("1200", "USD", "en") == "$1,200.00"
    assert show_money("1200.5", "CNY", "zh") == "¥1,200.50"
    assert show_date("2026-03-02", "en") == "March 2, 2026"
    assert show_date("2026-03-02", "zh") == "2026年3月2日"
    assert show_time("17:30", "en") == "5:30 PM"
    assert show_time("15:30", "zh") == "下午3:30"
    assert show_list(["a", "b", "c"], "en", "or") == "a, b, or c"
    assert show_list(["甲", "乙", "丙"], "zh", "and") == "甲、乙和丙"


@in_each_language
@pytest.mark.parametrize("currency", ["USD", "CNY", "EUR", "GBP", "JPY", "CAD", "KRW", "SEK", "ILS", "KWD"])
def test_an_amount_reads_back_unrounded_in_its_own_currency(currency, language):
    for amount in ("0", "0.05", "12.345", "1234567.8", "-40"):
        (mention,) = find_mentions(show_money(amount, currency, language), language)
        assert (mention.value, mention.currency) == (amount, currency)


@in_each_language
def test_every_day_of_a_leap_year_reads_back(language):
    for offset in range(366):
        iso = (date(2028, 1, 1) + timedelta(days=offset)).isoformat()
        assert [each.readings for each in find_mentions(show_date(iso, language), language)] == [(iso,)]


@in_each_language
def test_every_quarter_hour_reads_back(language):
    for clock in (f"{hour:02}:{minute:02}" for hour in range(24) for minute in (0, 15, 30, 45)):
        assert [each.readings for each in find_mentions(show_time(clock, language), language)] == [(clock,)]
