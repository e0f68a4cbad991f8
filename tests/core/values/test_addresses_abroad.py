import pytest

from turns.core.values.address import address_line, find_addresses


@pytest.mark.parametrize(
    ("text", "fields"),
    [
        (
            "send it to Flat 2, 10 High Street, Oxford OX1 4AP",
            "10 High Street|Flat 2|Oxford||OX1 4AP|United Kingdom",
        ),
        ("It is 5 Bay St, Toronto, ON M5J 2N8, Canada.", "5 Bay St||Toronto|ON|M5J 2N8|Canada"),
        ("Hauptstraße 5, 10115 Berlin, Germany", "Hauptstraße 5||Berlin||10115|Germany"),
        ("1 Hay St, Perth WA 6000, Australia", "1 Hay St||Perth|WA|6000|Australia"),
        ("地址改成浙江省杭州市西湖区文三路90号3栋502室", "西湖区文三路90号|3栋502室|杭州市|浙江省||中国"),
        ("请寄到上海市浦东新区世纪大道100号,邮编200120", "浦东新区世纪大道100号||上海市||200120|中国"),
    ],
)
def test_an_address_abroad_is_read_and_its_line_reads_back(text, fields):
    [(_, address)] = find_addresses(text)
    assert "|".join(address[n] for n in ("address1", "address2", "city", "state", "zip", "country")) == fields
    line = address_line(address)
    assert list(find_addresses(line)) == [((0, len(line)), address)]


@pytest.mark.parametrize(
    "text",
    ["I ordered 2 lamps, thanks, Jordan", "We visited 3 cities, mostly Paris, France", "我在上海市有3号仓库"],
)
def test_a_country_or_a_city_in_a_sentence_is_no_address(text):
    assert list(find_addresses(text)) == []
