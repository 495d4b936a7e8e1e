"""The numerical methods behind the models. Each fits a whole batch of datasets at once."""
