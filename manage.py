#!/usr/bin/env python
"""The same command line as `turnout`."""

from turnout.cli import main

if __name__ == "__main__":
    main()
