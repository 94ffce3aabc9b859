/* Any bytes are either refused, or read as results that can be ranked, written and read again. */
#include "bench/model/results.h"
#include "tests/fuzz/fuzz.h"

#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Results results, again;
    Error error;
    if (!results_parse((const char *)data, size, &results, &error)) {
        require(error.status == EXIT_INPUT && error.message[0] && results.count == 0);
        return 0;
    }
    results_rank(&results);
    char *text = results_print(&results);
    require(results_parse(text, strlen(text), &again, &error));
    require(again.count == results.count);
    for (size_t i = 0; i < results.count; i++)
        require(strcmp(again.items[i].id, results.items[i].id) == 0 &&
                again.items[i].status == results.items[i].status);
    free(text);
    results_free(&again);
    results_free(&results);
    return 0;
}
