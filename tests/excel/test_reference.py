from excel.reference import PAGE, reference


def test_the_reference_is_current():
    assert PAGE.read_text("utf-8") == reference(), "Run: python tests/excel/reference.py"
