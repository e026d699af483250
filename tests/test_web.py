import re

from tests.support.web import npm


def test_the_web_unit_tests_pass():
    assert re.search(r"Tests +\d+ passed", npm("test"))
