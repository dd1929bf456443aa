"""From a picture to sheets with their doubts. `scanner.scan` runs the steps, one module each."""
