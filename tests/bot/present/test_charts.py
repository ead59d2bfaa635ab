from concurrent.futures import ThreadPoolExecutor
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


def test_threads_draw_what_one_thread_draws():
    names = ["Ask", "Embla", "Freja", "Idun"]
    with ThreadPoolExecutor(4) as threads:
        together = list(threads.map(chart_of, names, ["svg"] * 4))
    assert together == [chart_of(name, "svg") for name in names]
    assert len(set(together)) == 4
