"""What the pages share. With the launcher, the only code that imports Streamlit."""
