"""Steps 2 to 4 as Voigt published them, for `--method paper`."""
