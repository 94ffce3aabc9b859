"""Writes the three arrays that matvec.json reads."""
import numpy as np

random = np.random.default_rng(1)
A = random.uniform(-1, 1, (150, 23)).astype(np.float32)
x = random.uniform(-1, 1, 23).astype(np.float32)
np.save("A.npy", A)
np.save("x.npy", x)
np.save("y.npy", A.astype(np.float64) @ x)
