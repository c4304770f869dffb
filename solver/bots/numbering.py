from solver.bots.strategy import drop_rules, go_in_table, spots

__all__ = ["drop_rules", "go_in_table", "spots"]
