from mill._moves import look_up


def __getattr__(name):
    return look_up(":".join([__name__, name]))
