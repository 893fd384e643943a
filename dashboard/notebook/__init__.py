"""The explorer as a widget, for Jupyter and marimo."""
