"""Writes the same 2 x 3 x 4 array, of -5 to 18 or 0 to 23, in each form that the reader takes."""
import numpy as np

signed = np.arange(24).reshape(2, 3, 4) - 5
np.save("f2.npy", signed.astype("<f2"))
np.save("f4-big-endian.npy", signed.astype(">f4"))
np.save("f8-fortran.npy", np.asfortranarray(signed.astype("<f8")))
np.save("i1.npy", signed.astype("i1"))
np.save("u2.npy", (signed + 5).astype("<u2"))
np.save("complex.npy", signed.astype("<c8"))
with open("i8-version-2.npy", "wb") as file:
    np.lib.format.write_array(file, signed.astype("<i8"), version=(2, 0))
