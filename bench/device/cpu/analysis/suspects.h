/* What the analyses have noticed, one entry for each pair of instructions, and how it is put into words. */
#ifndef DEVICE_CPU_SUSPECTS_H
#define DEVICE_CPU_SUSPECTS_H

#include "bench/device/cpu/analysis/arrays.h"
#include "bench/device/cpu/analysis/symbols.h"
#include "bench/device/cpu/analysis/table.h"

/* The most suspects that are kept of each kind. The total is small enough for a byte's state to index one. */
enum { SUSPECTS_OF_A_KIND = 28 };

typedef enum SuspectKind {
    SUSPECT_RACE,
    SUSPECT_RACING_READ, /* a race that fails only if the value read changes the result */
    SUSPECT_SAME_VALUE,  /* stores that race, but of one value */
    SUSPECT_CAP,         /* a store that takes back its own thread's atomic, and races with another's */
    SUSPECT_UNFENCED,    /* ordered by a lock that has no fence after its atomicCAS */
    SUSPECT_UNSET_READ,
    SUSPECT_RUBBISH_STORED, /* a store of what a local holds before it is set */
    /* A local that the compiler warned of; `place` has its name, and `second` its kernel. */
    SUSPECT_UNSET_LOCAL,
    SUSPECT_KINDS,
} SuspectKind;

/* One of the two accesses of a race. */
typedef struct Party {
    int64_t block;
    int thread;
    const void *instruction;
    AccessKind kind;
    unsigned flags;
} Party;

/* A load that ran before the store that it races with. */
typedef struct EarlyRead {
    const unsigned char *address; /* NULL if there is none */
    Party party;
    uint32_t time; /* on its block's clock */
} EarlyRead;

typedef struct Suspect {
    SuspectKind kind;
    Party first, second;   /* the accesses in the order that they ran; an unset read has only the second */
    EarlyRead early_read;  /* one from the launch that is being checked, and not from a replay of it */
    bool updates;          /* the second stores to what it has just loaded, as in `x += y` */
    bool second_leads;     /* between two barriers, a thread comes to the second's line before the first's */
    bool uses_flags;       /* the launch has accesses of the kinds that flags and locks are made of */
    bool needs_stale_read; /* it has been seen only in replays that gave racing reads their old values */

    /* The rest is filled in by suspects_add. */
    MemorySpace space;
    Place place;
    int64_t element_bytes;
    PbDim3 grid, block;
    SourceLine lines[2];
    bool has_lines;

    bool fails;
    bool taints; /* an unset read that has changed what is in global memory */
    /* Whether the array has had no copy or memset at all, as in a program that only times a kernel. */
    bool never_filled;
    bool
        is_corrected; /* a racing read that changes a launch's result, but not that of repeating the launch */
    bool awaits_repeats; /* it fails unless the host does repeat it: see iteration.h */
    bool dismissed;      /* it turned out to be a loop that waits for a flag */
    bool seen;           /* whether it has occurred in the launch that is being checked */
    int launches_judged; /* how many launches have been replayed to judge it */
} Suspect;

typedef struct Suspects {
    Suspect *items;
    size_t count;
    const Arrays *arrays;
    bool replaying;
    Table kernels; /* those whose locals have been looked up */
    Hazard *hazards;
    size_t hazard_count;
} Suspects;

/* Adds a suspect unless it is known already, and returns its index, or -1 if there is no room. Call it from
 * an observer, during `access` or a later event of the same thread. */
int suspects_add(Suspects *suspects, const Suspect *suspect, const MemoryAccess *access);

/* After a launch, adds a suspect for a local of `kernel` that the compiler says may be unset. The suspect
 * fails if the launch stored the pattern that unset locals hold. */
void suspects_add_unset_local(Suspects *suspects, const void *kernel);

/* Returns the index of the suspect with this kind and pair of instructions, or -1. */
int suspects_find(const Suspects *suspects, SuspectKind kind, const void *first, const void *second);

static inline Party party_of(const MemoryAccess *access) {
    return (Party){access->by.block, access->by.thread, access->instruction, access->kind, access->flags};
}

/* Looks up the source lines of new suspects. Their module must still be loaded. */
void suspects_find_lines(Suspects *suspects);

void suspects_free_hazards(Suspects *suspects);

/* Rebuilds `hazards` from the suspects. It is defined in wording.c. */
void suspects_word(Suspects *suspects);

#endif
