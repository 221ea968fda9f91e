import sys

from reverie_cli.main import main

sys.exit(main())
