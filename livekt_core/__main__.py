import sys

from livekt_core.cli import main

sys.exit(main())
