"""Events, state, effects, policy and the tool type. No I/O and no clock."""
