"""The trained networks. Installed as `gazeling_models`, so that they ship in the wheel."""
