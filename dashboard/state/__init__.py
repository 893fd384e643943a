"""What a visitor has set, and how it changes. Nothing here knows Streamlit."""
