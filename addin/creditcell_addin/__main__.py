import sys

from creditcell_addin.cli import main

if __name__ == "__main__":
    sys.exit(main())
