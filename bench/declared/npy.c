#include "bench/declared/npy.h"

#include "bench/base/file.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static uint64_t load_bits(const char *bytes, int count, bool big_endian) {
    uint64_t bits = 0;
    for (int i = 0; i < count; i++)
        bits = bits << 8 | (unsigned char)bytes[big_endian ? i : count - 1 - i];
    return bits;
}

/* The header is a Python dictionary: {'descr': '<f4', 'fortran_order': False, 'shape': (3, 4), } */
static const char *value_of(const char *header, const char *key) {
    const char *at = strstr(header, key);
    return at ? at + strlen(key) + strspn(at + strlen(key), "'\": ") : "";
}

static bool parse_type(const char *type, NpyArray *array, Error *error) {
    const bool shaped =
        *type && strchr("<>|=", *type) && type[1] && type[2] && !isdigit((unsigned char)type[3]);
    if (shaped && strchr("fiub", type[1]) && strchr(type[1] == 'f' ? "248" : "1248", type[2])) {
        array->big_endian = *type == '>';
        array->kind = type[1] == 'b' ? 'u' : type[1];
        array->item_bytes = type[2] - '0';
        return true;
    }
    return fail(error, EXIT_INPUT, "its type is not a real number or an integer: convert it with astype()");
}

static bool parse_shape(const char *shape, NpyArray *array, Error *error) {
    array->count = 1;
    if (*shape++ != '(')
        return fail(error, EXIT_INPUT, "its header is damaged");
    while (isdigit((unsigned char)*shape) && array->rank < NPY_MAX_RANK) {
        char *end = NULL;
        const int64_t extent = array->shape[array->rank++] = strtoll(shape, &end, 10);
        if (extent == 0)
            return fail(error, EXIT_INPUT, "the array is empty");
        if (extent > NPY_MAX_BYTES / array->count)
            return fail(error, EXIT_INPUT, "its shape is larger than the file");
        array->count *= extent;
        shape = end + strspn(end, "L, ");
    }
    return *shape == ')' ||
           fail(error, EXIT_INPUT, "its header is damaged, or has over %d axes", NPY_MAX_RANK);
}

static bool parse(NpyArray *array, Error *error) {
    const char *bytes = array->file.data;
    const size_t length = array->file.length;
    if (length >= 2 && memcmp(bytes, "PK", 2) == 0)
        return fail(error, EXIT_INPUT, "this is an archive, such as .npz: save each array with numpy.save");
    if (length < 12 || memcmp(bytes, "\x93NUMPY", 6) != 0)
        return fail(error, EXIT_INPUT, "this is not a .npy file: write it with numpy.save");
    if (bytes[6] < 1 || bytes[6] > 3)
        return fail(error, EXIT_INPUT, "version %d of the .npy format is not known", bytes[6]);
    const size_t start = bytes[6] == 1 ? 10 : 12;
    array->offset = start + load_bits(bytes + 8, (int)start - 8, false);
    if (array->offset > length)
        return fail(error, EXIT_INPUT, "the file is cut short");
    char *header = text_format("%.*s", (int)(array->offset - start), bytes + start);
    array->fortran_order = *value_of(header, "fortran_order") == 'T';
    const bool parsed = parse_type(value_of(header, "descr"), array, error) &&
                        parse_shape(value_of(header, "shape"), array, error);
    free(header);
    return parsed && ((size_t)array->count * (size_t)array->item_bytes <= length - array->offset ||
                      fail(error, EXIT_INPUT, "the file is cut short"));
}

bool npy_read(const char *path, NpyArray *array, Error *error) {
    *array = (NpyArray){0};
    const bool found = file_read(path, NPY_MAX_BYTES, &array->file, error);
    if (found && parse(array, error))
        return true;
    if (found)
        error_prefix(error, "%s: ", path);
    npy_free(array);
    return false;
}

void npy_free(NpyArray *array) {
    text_free(&array->file);
    *array = (NpyArray){0};
}

static int64_t column_major_index(const NpyArray *array, int64_t index) {
    int64_t stored = 0;
    for (int axis = array->rank - 1; axis >= 0; axis--) {
        stored = stored * array->shape[axis] + index % array->shape[axis];
        index /= array->shape[axis];
    }
    return stored;
}

static double half_value(uint64_t bits) {
    const int exponent = (int)(bits >> 10 & 31), fraction = (int)(bits & 1023);
    const double magnitude = exponent == 0    ? ldexp(fraction, -24)
                             : exponent == 31 ? (fraction ? NAN : INFINITY)
                                              : ldexp(1024 + fraction, exponent - 25);
    return bits >> 15 ? -magnitude : magnitude;
}

double npy_at(const NpyArray *array, int64_t index) {
    const int bytes = array->item_bytes;
    const int64_t stored = array->fortran_order ? column_major_index(array, index) : index;
    const uint64_t bits =
        load_bits(array->file.data + array->offset + stored * bytes, bytes, array->big_endian);
    if (array->kind == 'u')
        return (double)bits;
    if (array->kind == 'i') {
        const uint64_t sign = bytes > 0 ? UINT64_C(1) << (8 * bytes - 1) : 0;
        return (double)(int64_t)((bits ^ sign) - sign);
    }
    const union {
        uint64_t bits;
        double value;
    } wide = {bits};
    const union {
        uint32_t bits;
        float value;
    } narrow = {(uint32_t)bits};
    return bytes == 2 ? half_value(bits) : bytes == 4 ? narrow.value : wide.value;
}
