"""Cards: play that a person can follow at the table, with one whole threshold a cell."""
