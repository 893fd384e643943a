"""The Cutline application: command line, dashboard and reports."""
