/* Runs a fuzz target with no fuzzer: on each file in a folder, and on every start of each. */
#include "bench/base/file.h"
#include "bench/base/memory.h"
#include "tests/fuzz/fuzz.h"

#include <glob.h>
#include <string.h>

int main(int count, char **words) {
    glob_t found;
    require(count == 2 && glob(words[1], 0, NULL, &found) == 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        Text content = {0};
        Error error;
        require(file_read(found.gl_pathv[i], 1 << 20, &content, &error));
        for (size_t length = 0; length <= content.length; length++) {
            uint8_t *exact = memcpy(xcalloc(length, 1), content.data, length); /* with no terminator */
            LLVMFuzzerTestOneInput(exact, length);
            free(exact);
        }
        text_free(&content);
    }
    globfree(&found);
    return 0;
}
