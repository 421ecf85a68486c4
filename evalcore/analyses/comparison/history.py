"""A change to how classifiers are compared bears only on the criteria that compare them."""

from evalcore.history.extension import HistoryExtension


class ComparisonHistory(HistoryExtension):
    sections = ("comparison",)
    narrow = ("comparison.cases", "comparison.margins")


EXTENSION = ComparisonHistory()
