"""The experiment, its models, the simulation and its statistics: numpy, and no screen."""
