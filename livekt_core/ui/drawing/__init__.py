"""Widgets, charts and HTML that any page may use."""
