"""Batch updating, section 6.3: what TD(0) and Monte Carlo make of a fixed set of episodes.

Integers and Fractions give Fractions; one float among the inputs gives floats. A state that the
batch never leaves keeps its `initial` value, and a cut-off episode bootstraps from its last state.
"""

from tdref.batch.direct import batch_mc, batch_td, certainty_equivalence_model
from tdref.batch.repeated import repeated_batch_mc, repeated_batch_td

__all__ = [
    "batch_mc",
    "batch_td",
    "certainty_equivalence_model",
    "repeated_batch_mc",
    "repeated_batch_td",
]
