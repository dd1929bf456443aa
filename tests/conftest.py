import os

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # the tests already use every core

import cv2
from hypothesis import HealthCheck, settings

cv2.setNumThreads(1)
settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")
