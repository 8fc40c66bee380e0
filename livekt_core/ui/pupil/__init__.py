"""The parts of Pupil and Neighbours."""
