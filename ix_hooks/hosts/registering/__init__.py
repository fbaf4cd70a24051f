"""Sets up the hosts that are registered by writing files in their home: `installer.py` says how."""
