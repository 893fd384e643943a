"""Cutline's library."""
