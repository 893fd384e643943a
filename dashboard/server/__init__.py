"""Serving the dashboard without letting anything leave the machine."""
