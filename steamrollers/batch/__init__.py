"""From what a user gives to readings: inputs, jobs, and the executors that run them."""
