#include "bench/explain/explain.h"

/* The first axis of the block that runs along a size, or PB_NO_AXIS. */
static int axis_along(const PbGeometry *geometry, int size) {
    for (int axis = 0; axis < 3; axis++)
        if (geometry->along[axis] == size)
            return axis;
    return PB_NO_AXIS;
}

static int64_t threads_along(const PbGeometry *geometry, int size) {
    int64_t threads = 1;
    for (int axis = 0; axis < 3; axis++)
        threads *= geometry->along[axis] == size ? dim3_part(geometry->block, axis) : 1;
    return threads;
}

int lesson_directions(const Lesson *lesson, Direction *directions) {
    static const char *const names[] = {"col", "row", "plane"};
    const PbWorkload *workload = lesson->workload;
    const PbGeometry *geometry = &lesson->geometry;
    int count = 0;
    for (; count < 3 && workload->axes[count] != PB_NO_AXIS; count++) {
        const int size = workload->axes[count], axis = axis_along(geometry, size);
        const int64_t tile = geometry->tile[size];
        if (!geometry->element_per_thread || axis == PB_NO_AXIS || tile != threads_along(geometry, size) ||
            dim3_part(geometry->grid, axis) != pb_ceil_div(lesson->problem.size[size], tile))
            return 0;
        directions[count] = (Direction){workload->axes[1] == PB_NO_AXIS ? "i" : names[count],
                                        workload->size_keys[size],
                                        lesson->problem.size[size],
                                        tile,
                                        dim3_part(geometry->grid, axis),
                                        axis};
    }
    return count;
}

void lesson_choose_thread(Lesson *lesson) {
    const PbGeometry *geometry = &lesson->geometry;
    Direction directions[3];
    int64_t block[3] = {0}, thread[3] = {0};
    for (int d = lesson_directions(lesson, directions); d-- > 0;) {
        const int first = directions[d].axis;
        int64_t rest = (directions[d].size - 1) % directions[d].tile;
        block[first] = directions[d].blocks - 1;
        for (int axis = first; axis < 3; axis++)
            if (geometry->along[axis] == geometry->along[first]) {
                thread[axis] = rest % dim3_part(geometry->block, axis);
                rest /= dim3_part(geometry->block, axis);
            }
    }
    lesson->block_index = (PbDim3){block[0], block[1], block[2]};
    lesson->thread_index = (PbDim3){thread[0], thread[1], thread[2]};
}

int64_t lesson_index(const Lesson *lesson, const Direction *direction) {
    const PbGeometry *geometry = &lesson->geometry;
    int64_t index = dim3_part(lesson->block_index, direction->axis);
    for (int axis = 2; axis >= 0; axis--)
        if (geometry->along[axis] == geometry->along[direction->axis])
            index = index * dim3_part(geometry->block, axis) + dim3_part(lesson->thread_index, axis);
    return index;
}
