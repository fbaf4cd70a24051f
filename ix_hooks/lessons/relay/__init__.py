"""Shares lessons through a relay that speaks AgentXP's signed protocol. Nobody on it is trusted."""
