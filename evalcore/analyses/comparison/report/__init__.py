"""The comparison of classifiers in a report."""
