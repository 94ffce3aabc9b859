#include "bench/device/cpu/analysis/suspects.h"

#include "bench/base/memory.h"
#include "bench/base/text.h"
#include "bench/device/cpu/scheduler/core.h"

#include <stdlib.h>

int suspects_find(const Suspects *suspects, SuspectKind kind, const void *first, const void *second) {
    for (size_t i = 0; i < suspects->count; i++) {
        const Suspect *it = &suspects->items[i];
        if (it->kind == kind && it->first.instruction == first && it->second.instruction == second)
            return (int)i;
    }
    return -1;
}

static void find_place(const Suspects *suspects, const MemoryAccess *access, Place *place) {
    const Array *array = arrays_find(suspects->arrays, access->address);
    if (!array) {
        symbols_find_place(access, place);
        return;
    }
    *place = (Place){.offset = access->address - array->base, .bytes = array->bytes};
    text_copy(place->array, sizeof place->array, array->name ? array->name : "");
}

int suspects_add(Suspects *suspects, const Suspect *suspect, const MemoryAccess *access) {
    const int known =
        suspects_find(suspects, suspect->kind, suspect->first.instruction, suspect->second.instruction);
    if (known >= 0) {
        if (!suspects->items[known].seen && !suspects->replaying)
            suspects->items[known].early_read = suspect->early_read;
        suspects->items[known].seen = true;
        suspects->items[known].needs_stale_read &= suspect->needs_stale_read;
        return known;
    }
    int alike = 0;
    for (size_t i = 0; i < suspects->count; i++)
        alike += suspects->items[i].kind == suspect->kind;
    if (alike == SUSPECTS_OF_A_KIND)
        return -1;
    Suspect *added = APPEND(suspects->items, suspects->count);
    *added = *suspect;
    if (suspects->replaying)
        added->early_read = (EarlyRead){0};
    added->space = access->space;
    added->element_bytes = access->bytes;
    added->grid = this_core->grid_run->grid->grid;
    added->block = this_core->grid_run->grid->block;
    added->fails = suspect->kind == SUSPECT_RACE || suspect->kind == SUSPECT_UNFENCED;
    added->seen = true;
    find_place(suspects, access, &added->place);
    return (int)suspects->count - 1;
}

void suspects_add_unset_local(Suspects *suspects, const void *kernel) {
    UnsetLocal local;
    if (!table_find(&suspects->kernels, (uintptr_t)kernel) && suspects->count < SUSPECTS_OF_A_KIND &&
        symbols_find_unset_local(kernel, &local)) {
        Suspect *added = APPEND(suspects->items, suspects->count);
        *added = (Suspect){.kind = SUSPECT_UNSET_LOCAL,
                           .second.instruction = kernel,
                           .lines = {local.declared, local.declared},
                           .has_lines = true};
        text_copy(added->place.array, sizeof added->place.array, local.name);
    }
    table_obtain(&suspects->kernels, (uintptr_t)kernel, 1);
    const int named = suspects_find(suspects, SUSPECT_UNSET_LOCAL, NULL, kernel);
    for (size_t i = 0; named >= 0 && i < suspects->count; i++)
        if (suspects->items[i].kind == SUSPECT_RUBBISH_STORED && suspects->items[i].seen)
            suspects->items[i].dismissed = suspects->items[named].fails = true;
}

void suspects_find_lines(Suspects *suspects) {
    size_t first = 0;
    while (first < suspects->count && suspects->items[first].has_lines)
        first++;
    const size_t count = suspects->count - first;
    bool any = false;
    for (size_t i = first; i < suspects->count; i++)
        any |= !suspects->items[i].dismissed && !suspects->items[i].has_lines;
    if (!any)
        return;
    const void **instructions = xcalloc(2 * count, sizeof *instructions);
    SourceLine *lines = xcalloc(2 * count, sizeof *lines);
    for (size_t i = 0; i < count; i++) {
        const Suspect *it = &suspects->items[first + i];
        instructions[2 * i] = it->first.instruction ? it->first.instruction : it->second.instruction;
        instructions[2 * i + 1] = it->second.instruction;
    }
    symbols_find_lines(instructions, 2 * count, lines);
    for (size_t i = 0; i < count; i++) {
        Suspect *it = &suspects->items[first + i];
        if (it->has_lines)
            continue;
        it->lines[0] = lines[2 * i];
        it->lines[1] = lines[2 * i + 1];
        it->has_lines = true;
    }
    free(instructions);
    free(lines);
}

void suspects_free_hazards(Suspects *suspects) {
    for (size_t i = 0; i < suspects->hazard_count; i++) {
        free(suspects->hazards[i].message);
        free(suspects->hazards[i].cure);
        free(suspects->hazards[i].array);
    }
    free(suspects->hazards);
    suspects->hazards = NULL;
    suspects->hazard_count = 0;
}
