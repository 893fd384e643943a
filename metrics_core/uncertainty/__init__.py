"""How far a figure can be trusted: intervals, results on new data, guarantees and calibration."""
