import unittest

from durations import parse


class ParseTest(unittest.TestCase):
    def test_one_unit(self) -> None:
        self.assertEqual(parse("2h"), 7200)

    def test_several_units(self) -> None:
        self.assertEqual(parse("1h30m"), 5400)
