"""What a work tree once had and has no more: `removals` finds suspects, and `absence` proves them gone."""
