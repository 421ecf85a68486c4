"""`evalcore qualify`: known answers and a coverage simulation, run on this installation."""
