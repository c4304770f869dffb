"""What the solvers give back, as frozen records."""
