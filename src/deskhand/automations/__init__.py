"""Work while nobody watches: schedules and other triggers, their runs, and waking tasks that sleep."""
