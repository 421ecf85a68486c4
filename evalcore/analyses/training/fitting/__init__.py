"""Running a user's trainer. No other package runs code that a study names."""
