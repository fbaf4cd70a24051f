"""OpenClaw: the JavaScript shim, the bridge that it calls, and setting both up."""
