"""Models for any table, put to work on a class: TabICL, TabPFN and the fitted baselines."""
