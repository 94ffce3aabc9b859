#include "kernels/bfs/layouts.h"

#include <stdlib.h>

/* A matrix of weights marks a missing edge by a number such as 99999. */
enum { NO_EDGE_FROM = 999 };

typedef struct Finder {
    const PbOwnResult *result;
    int vertices;
    PbGraphVisitor *visit;
    void *context;
} Finder;

/* A whole array, or one member of each of its structs. */
typedef struct Column {
    const PbOwnArray *array;
    int member;
} Column;

typedef enum Direction { FORWARDS, BACKWARDS, BOTH_WAYS } Direction;

typedef struct Edges {
    int *from, *to;
    int64_t count;
} Edges;

static int64_t length_of(const PbOwnArray *array) {
    return array->count / array->stride;
}

static int element(Column column, int64_t i) {
    return column.array->values[i * column.array->stride + column.member];
}

static Edges edges_with_room(int64_t room) {
    int *both = malloc((2 * (size_t)room + 1) * sizeof *both);
    return (Edges){both, both ? both + room : NULL, 0};
}

/* False if an end is no vertex. */
static bool add_edge(const Finder *finder, Edges *edges, int from, int to) {
    edges->from[edges->count] = from;
    edges->to[edges->count++] = to;
    return from >= 0 && from < finder->vertices && to >= 0 && to < finder->vertices;
}

/* Shows the edges to the visitor as CSR. The offsets first count each vertex's edges, then mark the end of
 * its list, and move to its start as it fills. */
static void offer(const Finder *finder, const Edges *edges, Direction direction, PbGraphReading reading) {
    const int vertices = finder->vertices;
    int *offsets = calloc((size_t)vertices + 1, sizeof *offsets),
        *targets = malloc((2 * (size_t)edges->count + 1) * sizeof *targets);
    if (offsets && targets && edges->count > 0) {
        for (int64_t i = 0; i < edges->count; i++) {
            reading.spread += abs(edges->from[i] - edges->to[i]);
            offsets[edges->from[i]] += direction != BACKWARDS;
            offsets[edges->to[i]] += direction != FORWARDS;
        }
        for (int vertex = 0; vertex < vertices; vertex++)
            offsets[vertex + 1] += offsets[vertex];
        for (int64_t i = 0; i < edges->count; i++) {
            if (direction != BACKWARDS)
                targets[--offsets[edges->from[i]]] = edges->to[i];
            if (direction != FORWARDS)
                targets[--offsets[edges->to[i]]] = edges->from[i];
        }
        reading.graph = (PbCsr){vertices, vertices, offsets, targets, NULL};
        reading.stored_edges = edges->count;
        finder->visit(finder->context, &reading);
    }
    free(offsets);
    free(targets);
}

/* A pull reads each vertex's incoming edges. Only a name can say that the lists hold those. */
static Direction direction_of_lists(const Finder *finder, const PbOwnArray *starts) {
    const PbOwnResult *result = finder->result;
    return result->name_has(starts->name,
                            "csc dst dest col column in incoming rev reverse reversed transposed") ||
                   result->name_has(result->kernel, "csc")
               ? BACKWARDS
               : FORWARDS;
}

/* Each vertex's list begins at its element of `starts`. It has `lengths` edges, or if there is no such array,
 * it ends where the next begins. */
static void try_lists(const Finder *finder, Column starts, Column lengths, const PbOwnArray *targets) {
    const int64_t room = length_of(targets);
    Edges edges = edges_with_room(room);
    bool fits = edges.from && element(starts, 0) == 0;
    int lists = 0;
    for (int vertex = 0; fits && vertex < finder->vertices; vertex++) {
        const int64_t begin = element(starts, vertex), end = lengths.array ? begin + element(lengths, vertex)
                                                             : vertex + 1 < length_of(starts.array)
                                                                 ? element(starts, vertex + 1)
                                                                 : room;
        fits =
            begin == end || (begin >= 0 && begin < end && end <= room && edges.count + end - begin <= room);
        lists += begin < end;
        for (int64_t i = begin; fits && i < end; i++)
            fits = add_edge(finder, &edges, vertex, element((Column){targets, 0}, i));
    }
    /* An array of zeros would give every edge to the last vertex. */
    fits &= lists > 1 || element(starts, finder->vertices - 1) > 0;
    PbGraphReading reading = {.is_sure = edges.count == room ||
                                         (!lengths.array && length_of(starts.array) > finder->vertices)};
    if (lengths.array && lengths.array != starts.array)
        pb_refuse(&reading.layout, "%s=offsets, %s=degrees, %s=targets", starts.array->name,
                  lengths.array->name, targets->name);
    else
        pb_refuse(&reading.layout, "%s=offsets%s, %s=targets", starts.array->name,
                  lengths.array ? " and degrees" : "", targets->name);
    if (fits)
        offer(finder, &edges, FORWARDS, reading);
    if (fits && direction_of_lists(finder, starts.array) == BACKWARDS)
        offer(finder, &edges, BACKWARDS, reading);
    free(edges.from);
}

/* A kernel may follow each edge of such a list in both directions. */
static void try_edge_list(const Finder *finder, Column from, Column to, int64_t count, bool is_sure) {
    Edges edges = edges_with_room(count);
    bool fits = edges.from != NULL;
    for (int64_t i = 0; fits && i < count; i++)
        fits = add_edge(finder, &edges, element(from, i), element(to, i));
    PbGraphReading reading = {.is_sure = is_sure};
    if (from.array == to.array)
        pb_refuse(&reading.layout, "%s=sources and targets", from.array->name);
    else
        pb_refuse(&reading.layout, "%s=sources, %s=targets", from.array->name, to.array->name);
    if (fits)
        offer(finder, &edges, FORWARDS, reading);
    if (fits)
        offer(finder, &edges, BOTH_WAYS, reading);
    free(edges.from);
}

/* The arrays may have room for more edges than the kernel is told of. */
static void try_edge_lists(const Finder *finder, Column from, Column to, bool is_sure) {
    const int64_t room = length_of(from.array);
    try_edge_list(finder, from, to, room, is_sure);
    for (int i = 0; i < finder->result->number_count; i++) {
        const int64_t count = finder->result->numbers[i];
        if (count >= finder->vertices - 1 && count < room)
            try_edge_list(finder, from, to, count, false);
    }
}

/* A row for each vertex holds a mark for each other vertex, or else its neighbours and then negative padding.
 */
static void try_table(const Finder *finder, const PbOwnArray *table, int64_t width, bool holds_marks) {
    Edges edges = edges_with_room(finder->vertices * width);
    bool fits = edges.from != NULL;
    for (int64_t i = 0; fits && i < finder->vertices * width; i++) {
        const int value = table->values[i];
        if (holds_marks ? value > 0 && value < NO_EDGE_FROM : value >= 0)
            fits = add_edge(finder, &edges, (int)(i / width), holds_marks ? (int)(i % width) : value);
    }
    PbGraphReading reading = {.is_sure = holds_marks && table->count == width * width};
    pb_refuse(&reading.layout, "%s=%s", table->name, holds_marks ? "adjacency matrix" : "rows of targets");
    if (fits)
        offer(finder, &edges, FORWARDS, reading);
    free(edges.from);
}

static void try_one_array(const Finder *finder, const PbOwnArray *array) {
    const int64_t vertices = finder->vertices;
    PbOwnArray pairs = *array;
    pairs.stride = array->stride > 1 ? array->stride : 2;
    if (array->count % pairs.stride == 0)
        try_edge_lists(finder, (Column){&pairs, 0}, (Column){&pairs, 1},
                       array->stride > 1 && finder->result->name_has(array->name, "edge edges"));
    if (array->stride == 1 && array->count >= vertices * vertices)
        try_table(finder, array, vertices, true);
    if (array->stride == 1 && array->count % vertices == 0)
        try_table(finder, array, array->count / vertices, false);
}

static void try_two_arrays(const Finder *finder, const PbOwnArray *first, const PbOwnArray *targets) {
    static const char from_words[] = "src source sources from row rows u",
                      to_words[] = "dst dest destination destinations to target targets col cols v";
    const PbOwnResult *result = finder->result;
    if (first->stride == 1 && targets->stride == 1 && first->count == targets->count &&
        !(result->name_has(first->name, to_words) && result->name_has(targets->name, from_words)))
        try_edge_lists(finder, (Column){first, 0}, (Column){targets, 0},
                       result->input_count == 2 || (result->name_has(first->name, from_words) &&
                                                    result->name_has(targets->name, to_words)));
    if (length_of(first) < finder->vertices)
        return;
    for (int member = 0; member < first->stride; member++) {
        for (int other = 0; other < first->stride; other++)
            if (other != member)
                try_lists(finder, (Column){first, member}, (Column){first, other}, targets);
    }
    for (const PbOwnArray *it = result->inputs; it < result->inputs + result->input_count; it++)
        if (it != first && it != targets && it->stride == 1 && it->count >= finder->vertices)
            try_lists(finder, (Column){first, 0}, (Column){it, 0}, targets);
    try_lists(finder, (Column){first, 0}, (Column){0}, targets);
}

void pb_bfs_find_graphs(const PbOwnResult *result, int vertices, PbGraphVisitor *visit, void *context) {
    const Finder finder = {result, vertices, visit, context};
    const PbOwnArray *end = result->inputs + result->input_count;
    for (const PbOwnArray *first = result->inputs; first < end; first++)
        for (const PbOwnArray *second = result->inputs; second < end; second++)
            if (first != second)
                try_two_arrays(&finder, first, second);
    for (const PbOwnArray *it = result->inputs; it < end; it++)
        try_one_array(&finder, it);
}
