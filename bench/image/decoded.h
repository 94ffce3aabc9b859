/* What the decoders have in common. For bench/image alone. */
#ifndef IMAGE_DECODED_H
#define IMAGE_DECODED_H

#include "bench/base/text.h"
#include "bench/image/image.h"

typedef struct Decoded {
    ImageInfo stored; /* before it is turned */
    uint8_t *pixels;  /* the caller's to free, after a failure too */
    int orientation;  /* EXIF's, from 1 to 8; 0 is upright too */
} Decoded;

bool decode_png(const Text *file, Decoded *decoded, Error *error);
bool decode_jpeg(const Text *file, Decoded *decoded, Error *error);

/* Makes room for the pixels, unless they are over the limit. */
bool decoded_allocate(Decoded *decoded, ImageInfo stored, Error *error);

/* From EXIF data that start at their TIFF header; 0 if they give none. */
int exif_orientation(const uint8_t *tiff, size_t length);

#endif
