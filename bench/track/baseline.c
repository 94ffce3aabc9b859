#include "bench/track/baseline.h"

#include "bench/report/format.h"

void baseline_narrow(Results *baseline, const Results *chosen) {
    ResultIndex index = result_index(chosen);
    size_t kept = 0;
    for (size_t i = 0; i < baseline->count; i++)
        if (result_index_find(&index, baseline->items[i].id))
            baseline->items[kept++] = baseline->items[i];
        else
            result_free(&baseline->items[i]);
    baseline->run.planned -= (int64_t)(baseline->count - kept);
    baseline->count = kept;
    result_index_free(&index);
}

Words baseline_suspects(const Results *baseline, const Results *results, Criteria criteria) {
    Comparison comparison = comparison_make(baseline, results, criteria);
    Words ids = {0};
    for (size_t i = 0; i < comparison.count; i++) {
        const Change *change = &comparison.changes[i];
        if (change->timed && (change->verdict == VERDICT_SLOWER || change->verdict == VERDICT_UNDECIDED))
            words_add(&ids, "%s", change->id);
    }
    comparison_free(&comparison);
    return ids;
}

void baseline_adopt(Results *results, const Results *again) {
    ResultIndex index = result_index(again);
    for (size_t i = 0; i < results->count; i++) {
        Result *result = &results->items[i];
        const Result *second = result_index_find(&index, result->id);
        if (!second || second->status == STATUS_SKIPPED)
            continue;
        const Label first_time = format_time(result->time_us.median);
        result_free(result);
        *result = result_copy(second);
        result_add_note(result, "Measured again for --baseline; the first time was %s.", first_time.text);
    }
    result_index_free(&index);
    results_rank(results);
}
