"""Writes one 24 x 16 picture, of six flat squares, in each form that the reader takes. Needs Pillow and pypng."""
import numpy as np
import png
from PIL import Image, ImageOps

colours = np.array([[[255, 0, 0], [0, 255, 0], [0, 0, 255]], [[255, 255, 255], [0, 0, 0], [200, 100, 50]]], np.uint8)
rgb = Image.fromarray(colours.repeat(8, 0).repeat(8, 1))
gray = rgb.convert("L")
palette = rgb.quantize(6)
jpeg = {"quality": 100, "subsampling": 0, "optimize": True}

rgb.save("rgb.png")
palette.save("palette.png")
palette.save("palette-alpha.png", transparency=bytes([128] * 6))
Image.merge("RGBA", (*rgb.split(), Image.new("L", rgb.size, 128))).save("rgba.png")
Image.merge("LA", (gray, Image.new("L", rgb.size, 128))).save("gray-alpha.png")
Image.fromarray(np.maximum(np.array(gray, np.int32) * 257 - 100, 0).astype(np.uint16)).save("gray-16.png")
with open("interlaced-16.png", "wb") as file:
    writer = png.Writer(24, 16, greyscale=False, bitdepth=16, interlace=True)
    writer.write(file, (np.array(rgb, np.int32) * 257).reshape(16, -1).tolist())
rgb.save("progressive.jpg", progressive=True, **jpeg)
gray.save("gray.jpg", **jpeg)
rgb.convert("CMYK").save("cmyk.jpg", **jpeg)

T = Image.Transpose
stored = {2: T.FLIP_LEFT_RIGHT, 3: T.ROTATE_180, 4: T.FLIP_TOP_BOTTOM, 5: T.TRANSPOSE, 6: T.ROTATE_90,
          7: T.TRANSVERSE, 8: T.ROTATE_270}
for orientation, turn in stored.items():
    exif = Image.Exif()
    exif.endian = "<>"[orientation % 2]
    exif[0x112] = orientation
    rgb.transpose(turn).save(f"turned-{orientation}.png", exif=exif)
    assert ImageOps.exif_transpose(Image.open(f"turned-{orientation}.png")).tobytes() == rgb.tobytes()
    if orientation == 6:
        rgb.transpose(turn).save("turned-6.jpg", exif=exif, **jpeg)
