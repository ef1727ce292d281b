"""Runs a peer of ../shared/peers.py, whose path is the first argument."""

import runpy
import sys

from bench.peers import common

if __name__ == "__main__":
    common.finish_imports()
    del sys.argv[0]
    runpy.run_path(sys.argv[0], run_name="__main__")
