/* The hidden command by which the supervisor starts its worker. */
#include "bench/run/worker/worker.h"
#include "bench/cli/command.h"

#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

static ExitStatus run(const Arguments *arguments, Error *error) {
    const DeviceKind kind = text_equal(arguments->operands[1], "cpu") ? DEVICE_CPU : DEVICE_CUDA;
    if (!device_ops(kind)) {
        error_set(error, EXIT_MACHINE, "this build has no %s device", device_kind_names[kind]);
        return EXIT_MACHINE;
    }
    prctl(PR_SET_NAME, "pmpp-worker");
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0}); /* a crash here is a verdict, and expected */
    if (!worker_serve((int)strtol(arguments->operands[0], NULL, 10), kind,
                      (int)strtol(arguments->operands[2], NULL, 10)))
        _exit(EXIT_KERNEL); /* after a fault, no destructor can be trusted to return */
    return EXIT_OK;
}

const Command worker_command = {
    .name = "worker", .operands = "SOCKET DEVICE INDEX", .min_operands = 3, .max_operands = 3, .run = run};
