"""What Cutline says and draws, in a form that the terminal, the pages and the reports share."""
