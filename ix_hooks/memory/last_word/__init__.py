"""The last word wins: what answered, corrected or replaced an item is given with it."""
