"""The checks that `call_impact` cannot make, because a stored scan lacks what they examine.

Like the diff, they read only the warehouse's facts about the two releases. `findings` runs them.
"""
