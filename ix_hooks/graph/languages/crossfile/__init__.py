"""What scripts and markup share: they name other files by path, and take in all that those define."""
