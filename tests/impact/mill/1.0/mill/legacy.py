from mill.tools import weigh

__all__ = ["weigh"]
