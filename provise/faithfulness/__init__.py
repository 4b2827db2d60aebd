"""Whether a drawing shows the true state, and not only the right answer.

`drawn_state` takes the state from a reading, with no truth. `verdict` meets the truth afterwards.
"""
