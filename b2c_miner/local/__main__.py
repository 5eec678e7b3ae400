"""Prints the packages that local mode lacks on this machine, for `make` to install."""

from b2c_miner.local.programs import missing_packages

print(*missing_packages())
