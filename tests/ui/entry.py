"""What AppTest runs. Beside pages/, it would skip app.py after the first run."""

from livekt_core.ui.frame.navigation import main

main()
