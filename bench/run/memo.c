#include "bench/run/memo.h"

#include "bench/base/memory.h"

#include <inttypes.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

typedef struct Entry {
    char *key;
    Result result;
} Entry;

static char *key_of(const Group *group, const Case *entry) {
    Text key = {0};
    text_add(&key, "%p %" PRId64 " %a ", (const void *)group->workload, group->settings->seed,
             group->settings->timeout_s);
    text_add_dim3(&key, entry->block);
    for (int i = 0; i < group->workload->param_count; i++)
        text_add(&key, " %a %s", group->problem.param[i].number, group->problem.param[i].text);
    text_add(&key, " %s %s", entry->variant->symbol ? entry->variant->symbol : "",
             entry->variant->module ? entry->variant->module : "");
    return text_take(&key);
}

static int by_key(const void *a, const void *b) {
    return strcmp(((const Entry *)a)->key, ((const Entry *)b)->key);
}

const Result *memo_find(const Memo *memo, const Group *group, const Case *entry) {
    const Entry wanted = {.key = key_of(group, entry)};
    Entry *const *found = tfind(&wanted, &memo->tree, by_key);
    free(wanted.key);
    return found ? &(*found)->result : NULL;
}

static void free_entry(void *pointer) {
    Entry *entry = pointer;
    free(entry->key);
    result_free(&entry->result);
    free(entry);
}

void memo_add(Memo *memo, const Group *group, const Case *entry, const Result *failure) {
    Entry *added = xcalloc(1, sizeof *added);
    *added = (Entry){key_of(group, entry), failure ? result_copy(failure) : result_blank()};
    Entry **kept = tsearch(added, &memo->tree, by_key);
    if (!kept || *kept != added)
        free_entry(added);
}

void memo_free(Memo *memo) {
    tdestroy(memo->tree, free_entry);
    memo->tree = NULL;
}

void memo_apply(const Result *failure, Result *result) {
    result_set_status(result, failure->status, "%s", failure->reason);
    record_copy(&diagnosis_type, &result->diagnosis, &failure->diagnosis);
    result->printed = xstrdup(failure->printed);
}
