/* Puts into words why a worker was lost. */
#ifndef RUN_CASUALTY_H
#define RUN_CASUALTY_H

#include "bench/run/protocol.h"

typedef struct Casualty {
    Step step;         /* the last that it announced */
    FaultReport fault; /* blank unless it reported one */
    bool overdue;
    int wait_status;
    char *printed;
} Casualty;

Casualty casualty_blank(void);
void casualty_free(Casualty *casualty);

/* Whether something outside killed it, such as a user or the system when memory ran out. */
bool casualty_was_killed(const Casualty *casualty);

/* Gives its verdict to the case that was running, or to one that could not run because of it. */
void casualty_blame(const Casualty *casualty, Result *result);

#endif
