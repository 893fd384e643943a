"""HTML for the dashboard's pages and for the report, which share every template and script."""
