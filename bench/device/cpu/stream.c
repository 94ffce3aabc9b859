#include "bench/device/cpu/stream.h"

#include "bench/base/process.h"
#include "bench/device/cpu/analysis/pass.h"
#include "bench/device/cpu/scheduler/events.h"
#include "bench/device/cpu/scheduler/faults.h"
#include "bench/device/cpu/scheduler/shared.h"

#include <inttypes.h>

static bool check_launch_limits(const GridRun *grid_run, PbMessage *why) {
    const PbGrid *grid = grid_run->grid;
    if (grid->shared_bytes < 0 || grid->shared_bytes > MAX_DYNAMIC_SHARED)
        return pb_refuse(why,
                         "it asks for %" PRId64 " bytes of dynamic shared memory, and a block can have %d",
                         grid->shared_bytes, MAX_DYNAMIC_SHARED);
    if (grid_run->module.shared_bytes > MAX_SHARED_VARIABLES)
        return pb_refuse(why, "its __shared__ arrays take %" PRId64 " bytes, far more than any GPU has",
                         grid_run->module.shared_bytes);
    return launch_check_block(grid->block, why) && launch_check_grid(grid->grid, why);
}

/* The edge blocks along an axis are the first, the middle, the last but one and the last. */
enum { EDGES_OF_AN_AXIS = 4, MAX_EDGE_BLOCKS = EDGES_OF_AN_AXIS * EDGES_OF_AN_AXIS * EDGES_OF_AN_AXIS };

static int list_edges(int64_t length, int64_t *edges) {
    const int64_t candidates[EDGES_OF_AN_AXIS] = {0, length / 2, length - 2, length - 1};
    int count = 0;
    for (int i = 0; i < EDGES_OF_AN_AXIS; i++)
        if (count == 0 || candidates[i] > edges[count - 1])
            edges[count++] = candidates[i];
    return count;
}

/* Lists the edge blocks whose turns are among `turns`, in the order of the grid, and returns their number. */
static int list_edge_blocks(const GridRun *grid_run, Turns turns, int64_t *blocks) {
    const PbDim3 grid = grid_run->grid->grid;
    int64_t x[EDGES_OF_AN_AXIS], y[EDGES_OF_AN_AXIS], z[EDGES_OF_AN_AXIS];
    const int along_x = list_edges(grid.x, x), along_y = list_edges(grid.y, y),
              along_z = list_edges(grid.z, z);
    int count = 0;
    for (int i = 0; i < along_x * along_y * along_z; i++) {
        const int64_t block =
            (z[i / along_x / along_y] * grid.y + y[i / along_x % along_y]) * grid.x + x[i % along_x];
        const int64_t turn = grid_run->reverse ? pb_volume(grid) - 1 - block : block;
        if (turn >= turns.first && turn < turns.end)
            blocks[count++] = block;
    }
    return count;
}

/* Runs some of a launch's blocks, and adds to the stream's counts. */
static bool run_part(Stream *stream, GridRun grid_run, Checker *checker) {
    const bool ran =
        checker ? checker_run(checker, stream->pool, &grid_run) : pool_run(stream->pool, &grid_run);
    const int64_t blocks = grid_run.waited ? grid_run.block_count : grid_run.unclaimed.first;
    stream->blocks_run += blocks;
    stream->blocks_watched += checker ? blocks : 0;
    if (!ran) {
        fault_add_source_line(&grid_run.fault, grid_run.instruction);
        stream->faulted = true;
        *stream->fault = grid_run.fault;
    }
    return ran;
}

/* The checker watches until its budget is spent. Then blocks run on every core until the time is up; and then
 * it watches the last block, or those at the edges, where a bounds check is most likely to be wrong. */
static bool run_launch(Stream *stream, GridRun grid_run) {
    const int64_t total = pb_volume(grid_run.grid->grid);
    if (grid_run.watch && grid_run.watch->only && !stream->checker &&
        (grid_run.blocks =
             grid_run.watch->only(grid_run.watch->observers->self, grid_run.grid, &grid_run.block_count)))
        return run_part(stream, grid_run, NULL);
    grid_run.deadline = stream->seconds > 0 ? unhindered_seconds(0) + stream->seconds : 0;
    if (!run_part(stream, grid_run, stream->checker))
        return false;
    if (stream->checker && stream->blocks_run < total - 1) {
        GridRun middle = grid_run;
        middle.watch = NULL;
        middle.first_block = grid_run.reverse ? 1 : stream->blocks_run;
        middle.block_count = total - 1 - stream->blocks_run;
        checker_assume_all_set(stream->checker);
        if (!run_part(stream, middle, NULL))
            return false;
    }
    if (stream->skips_edges && stream->blocks_run < total - 1)
        return true;
    int64_t edges[MAX_EDGE_BLOCKS];
    grid_run.blocks = edges;
    grid_run.block_count = list_edge_blocks(&grid_run, (Turns){stream->blocks_run, total}, edges);
    grid_run.deadline = 0;
    return grid_run.block_count == 0 || run_part(stream, grid_run, stream->checker);
}

bool pb_run_grid(void *stream, const PbGrid *grid, PbMessage *why) {
    Stream *queue = stream;
    if (queue->faulted)
        return pb_refuse(why, "an earlier launch faulted");
    const GridRun grid_run = {.grid = grid,
                              .module = kernel_module_of(grid->function),
                              .reverse = queue->reverse,
                              .checked = queue->checked,
                              .watch = queue->watch};
    queue->blocks_run = queue->blocks_watched = 0;
    if (!check_launch_limits(&grid_run, why))
        return false;
    if (run_launch(queue, grid_run))
        return true;
    *why = queue->fault->what;
    return false;
}

bool stream_enqueue(const Work *work, Stream stream) {
    PbLaunch launch = work->launch;
    launch.stream = &stream;
    PbMessage why = {"it did not say why"};
    enqueueing_checker = stream.checker;
    const bool accepted = work->kernel->enqueue(&launch, &why);
    enqueueing_checker = NULL;
    if (!accepted && !stream.faulted)
        *stream.fault = (Fault){FAULT_REFUSED, why, NULL};
    return accepted && !stream.faulted;
}
