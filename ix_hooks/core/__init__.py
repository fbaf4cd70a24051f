"""What every layer shares. A switched-off hook loads part of this package, so imports are kept cheap."""
