/* Arithmetic that users write, such as "2 * (2 * radius + 1)^2 * width * height" or "n % 4 == 0".
 * It has C's operators for arithmetic, comparison and logic, on doubles; ^ or ** for a power; // for a
 * division that rounds down; and min, max, ceil_div, floor, ceil, abs, sqrt, log2 and pow. */
#ifndef DECLARED_FORMULA_H
#define DECLARED_FORMULA_H

#include "bench/base/error.h"

enum { FORMULA_MAX_LENGTH = 400, FORMULA_MAX_NAMES = 32 };

typedef struct FormulaScope {
    const char *names[FORMULA_MAX_NAMES];
    double values[FORMULA_MAX_NAMES];
    int count;
} FormulaScope;

void formula_define(FormulaScope *scope, const char *name, double value);

/* Refuses bad syntax or an unknown name, whatever the values. `*used`, unless NULL, gets a bit for each name
 * of the scope that the formula has. */
bool formula_check(const char *formula, const FormulaScope *scope, unsigned *used, Error *error);

/* NAN if formula_check would refuse it. */
double formula_value(const char *formula, const FormulaScope *scope);

#endif
