"""The shape of a whole project: its counts, its most used parts, its regions and its smells."""
