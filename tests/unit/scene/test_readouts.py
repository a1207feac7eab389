"""The text of readouts."""

from dmlexplainer.scene import dollars, percent, points


def test_as_rest_of_makes_the_printed_numbers_add_up():
    whole, part, rest = percent(0.3486, digits=1), points(6.74), percent(0.2812, digits=1)

    adjusted = rest.as_rest_of(whole, part)

    assert (whole.text, part.text, rest.text, adjusted.text) == ("34.9%", "6.7\u00a0pp", "28.1%", "28.2%")
    assert float(adjusted) == 0.2812


def test_dollars_has_a_sign_only_if_the_rounded_value_is_negative():
    assert [dollars(value).text for value in (-1234.4, -0.4)] == ["−$1,234", "$0"]
