"""Cannot start."""


def load_strategy():
    return {}["no such strategy"]


load_strategy()
