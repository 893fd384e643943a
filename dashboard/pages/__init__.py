"""The Streamlit pages. They hold controls, and show what `content` says."""
