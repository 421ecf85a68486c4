"""Tables as CSV files."""

from evalcore.writers.csv import as_csv


def test_spreadsheets_run_no_text():
    content = as_csv(["a"], [["=1+1"], ["@x"], ["-1+A1"], ["-1"], [-0.5]]).decode("utf-8-sig")
    assert content.split() == ["a", "'=1+1", "'@x", "'-1+A1", "-1", "-0.5"]
