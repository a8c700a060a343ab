"""Tables and steps in the form that array libraries take: a terminal state is one more row."""

from hypothesis import strategies as st

N_STATES, N_ACTIONS = 3, 3
END = N_STATES

unit = st.floats(0, 1, allow_subnormal=False)
numbers = st.floats(-100, 100, allow_subnormal=False) | st.sampled_from([-1.0, 2.0])
actions = st.integers(0, N_ACTIONS - 1)
rows = st.lists(numbers, min_size=N_ACTIONS, max_size=N_ACTIONS)

# The terminal row holds decoy values, which no update may use.
tables = st.lists(rows, min_size=N_STATES + 1, max_size=N_STATES + 1)
steps = st.tuples(st.integers(0, N_STATES - 1), actions, numbers, st.integers(0, END), actions)


def fill(q, table):
    for state in range(N_STATES):
        q[state] = dict(enumerate(table[state]))
