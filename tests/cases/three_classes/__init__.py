"""The least that an outcome needs: a truth with several classes, for test_outcome.py."""
