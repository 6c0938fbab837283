#!/usr/bin/env python
from modesurvey.cli import main

if __name__ == "__main__":
    main()
