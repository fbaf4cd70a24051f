"""The wrapper around Ix's own command line. Nothing here is loaded unless an `ix` is on PATH or asked for."""
