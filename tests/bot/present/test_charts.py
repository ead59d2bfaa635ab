from xml.etree import ElementTree

import pytest

from bot.present import charts


def chart_of(name, image_type):
    return charts.counts(charts.Titles(name, "Finishes"), ((name, 2), ("B", 4)), 3, image_type)


@pytest.mark.parametrize("name", [r"$\frac{1}$", "$x^2$", "<script>&", "]]>--><a>"])
def test_a_name_stays_text(name):
    texts = ElementTree.fromstring(chart_of(name, "svg")).findall(".//{*}text")
    assert [each.text for each in texts].count(name) == 2
    assert chart_of(name, "png").startswith(b"\x89PNG")


def test_equal_charts_are_equal_files():
    assert chart_of("Ask", "svg") == chart_of("Ask", "svg") != chart_of("Embla", "svg")
