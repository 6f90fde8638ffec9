from studies.plurals import counted


def test_only_one_is_singular_and_large_numbers_stay_whole():
    assert [counted(n, "day") for n in (0, 1, 1.0, 1.5)] == ["0 days", "1 day", "1 day", "1.5 days"]
    assert counted(1_234_567, "person", "people") == "1,234,567 people"
