#include "bench/profile/choose.h"

#include "bench/base/memory.h"
#include "bench/report/family.h"

static Chosen choose_none(const Results *results) {
    return (Chosen){xcalloc(results->count, sizeof(Result *)), 0};
}

Chosen choose_matching(Results *results, bool (*wanted)(const Result *, const void *), const void *context) {
    Chosen chosen = choose_none(results);
    for (size_t i = 0; i < results->count; i++)
        if (results->items[i].status == STATUS_OK && wanted(&results->items[i], context))
            chosen.items[chosen.count++] = &results->items[i];
    return chosen;
}

static void choose(Chosen *chosen, Results *results, const Result *result) {
    chosen->items[chosen->count++] = &results->items[result - results->items];
}

static void choose_in_ladder(Chosen *chosen, Results *results, const Ladder *ladder) {
    const size_t before = chosen->count;
    for (const Shapes *shapes = ladder->variants; shapes < ladder->variants + ladder->count; shapes++)
        if (shapes->timed > 0 && shapes->cases[0]->source)
            choose(chosen, results, shapes->cases[0]);
    if (chosen->count == before)
        choose(chosen, results, ladder->fastest_kernel ? ladder->fastest_kernel : ladder->fastest);
}

Chosen choose_best(Results *results) {
    Chosen chosen = choose_none(results);
    Outline outline = outline_make(results);
    for (size_t i = 0; i < outline.chapter_count; i++) {
        Families families = families_make(&outline, 1, outline.chapters[i].workload, NULL, 1);
        if (families.count > 0)
            choose_in_ladder(&chosen, results, family_headline(&families.items[0]).members[0].ladder);
        families_free(&families);
    }
    outline_free(&outline);
    return chosen;
}
