"""What is round every page: the sidebar, the address and the headings."""
