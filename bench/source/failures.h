/* Withdraws failures that may be ours: a kernel that fails under a launch or a binding that we guessed may
 * still be right. */
#ifndef SOURCE_FAILURES_H
#define SOURCE_FAILURES_H

#include "bench/model/results.h"
#include "bench/model/variant_terms.h"

/* How the `idea` of a variant begins if it runs `main` or an entry function. */
#define IDEA_OF_HOST_CODE "the whole "

/* The reasons why a variant's failure may not count. Each member may be NULL. */
typedef struct FailureTerms {
    const char *doubt;  /* what was guessed: a failure is then `not_checked` */
    const char *excuse; /* why the kernel may do another job: a failure is then `skipped` */
    /* An entry function that launches the kernel: a failure is `skipped` if that function passes. */
    const char *caller;
} FailureTerms;

void failure_set_terms(Variant *variant, FailureTerms terms);
bool failure_is_in_doubt(const Variant *variant);

/* Changes the status and reason of each failed result as its variant's FailureTerms require. */
void failures_restate(const Plan *plan, Results *results);

#endif
