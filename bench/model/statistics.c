#include "bench/model/statistics.h"

#include "bench/base/memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static int by_value(const void *a, const void *b) {
    const double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

void sort_numbers(double *numbers, size_t count) {
    if (count > 1)
        qsort(numbers, count, sizeof *numbers, by_value);
}

double quantile_of_sorted(const double *sorted, size_t count, double fraction) {
    const double position = fraction * (double)(count - 1);
    const size_t below = (size_t)position;
    if (below + 1 >= count)
        return sorted[count - 1];
    return sorted[below] + (position - (double)below) * (sorted[below + 1] - sorted[below]);
}

/* How many samples to pass over at each end. The number that fall below the true median is binomial with
 * p = 1/2, and this is the largest j with P(at most j) <= 2.5%. */
static size_t outside_count(size_t count) {
    double log_term = -(double)count * M_LN2, tail = exp(log_term);
    size_t outside = 0;
    while (outside + 1 < count) {
        log_term += log((double)(count - outside) / (double)(outside + 1));
        tail += exp(log_term);
        if (tail > 0.025)
            break;
        outside++;
    }
    return outside;
}

Interval median_interval(const double *samples, size_t count) {
    if (count == 0)
        return (Interval){NAN, NAN, NAN};
    double *sorted = memcpy(xcalloc(count, sizeof *sorted), samples, count * sizeof *sorted);
    sort_numbers(sorted, count);
    const size_t outside = outside_count(count);
    const Interval interval = {quantile_of_sorted(sorted, count, 0.5), sorted[outside],
                               sorted[count - 1 - outside]};
    free(sorted);
    return interval;
}
