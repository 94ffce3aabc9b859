/* The array may hold levels, parents, or marks on the visited vertices. The search may start anywhere, so its
 * source is read from the array too. */
#include "kernels/bfs/own_result.h"

#include "kernels/bfs/layouts.h"
#include "reference/bfs.h"
#include "reference/numbers.h"

#include <stdlib.h>

enum { UNREACHED = -1, LEAST_INFINITY = 99, MOST_SOURCES = 32 };

#define LEVEL_WORDS "level levels lvl dist dists distance distances label labels cost costs depth depths hops"
#define QUEUE_WORDS "frontier frontiers queue queues order"

typedef enum Content { LEVELS, PARENTS, MARKS } Content;

typedef struct Judge {
    const PbOwnResult *result;
    const int *got;
    int vertices;
    int *level; /* the right levels, from the source that was last searched */
    int reached, depth;
    int64_t fewest_wrong;
    bool has_graph;
    bool is_sure; /* whether only the sure readings are being tried, or only the others */
    PbOwnVerdict *verdict;
} Judge;

static bool is_named(const Judge *judge, const char *words) {
    return judge->result->name_has(judge->result->output.name, words);
}

static bool search(Judge *judge, const PbCsr *graph, int source) {
    if (!pb_reference_bfs_from(graph, source, judge->level))
        return false;
    judge->reached = judge->depth = 0;
    for (int vertex = 0; vertex < judge->vertices; vertex++) {
        judge->reached += judge->level[vertex] != UNREACHED;
        judge->depth = (int)pb_max(judge->depth, judge->level[vertex]);
    }
    return true;
}

/* Returns how many vertices hold `value`, and sets `*first` to the first of them, if there is one. */
static int count_of(const Judge *judge, int value, int *first) {
    int count = 0;
    for (int vertex = judge->vertices; vertex-- > 0;)
        if (judge->got[vertex] == value)
            count++, *first = vertex;
    return count;
}

static bool is_vertex(const Judge *judge, int value) {
    return value >= 0 && value < judge->vertices;
}

static bool has_edge(const PbCsr *graph, int from, int to) {
    for (int edge = graph->offsets[from]; edge < graph->offsets[from + 1]; edge++)
        if (graph->indices[edge] == to)
            return true;
    return false;
}

/* Levels count from `base`. A vertex that has none may hold any number that cannot be taken for one. */
static bool is_right_at(const Judge *judge, const PbCsr *graph, Content content, int base, int vertex) {
    const int got = judge->got[vertex], level = judge->level[vertex];
    if (content == MARKS)
        return (got > 0) == (level != UNREACHED);
    if (content == LEVELS && level == UNREACHED)
        return got < base || got >= judge->vertices || got >= judge->depth + LEAST_INFINITY;
    if (content == LEVELS)
        return got == base + level;
    if (level <= 0)
        return !is_vertex(judge, got) || got == vertex;
    return is_vertex(judge, got) && judge->level[got] == level - 1 && has_edge(graph, got, vertex);
}

static void describe_mistake(const Judge *judge, Content content, int source, int vertex, int64_t wrong) {
    static const char *const nouns[] = {"level", "parent", "mark"};
    const int level = judge->level[vertex];
    PbMessage place = {"cannot be reached"};
    if (level != UNREACHED)
        pb_refuse(&place, "belongs to level %d", level);
    pb_refuse(
        &judge->verdict->mistake,
        "%lld of %d vertices have the wrong %s in a search from vertex %d. Vertex %d %s, and its %s is %d",
        (long long)wrong, judge->vertices, nouns[content], source, vertex, place.text, nouns[content],
        judge->got[vertex]);
    pb_refuse(
        &judge->verdict->hint, "%s",
        level == UNREACHED
            ? "A vertex that cannot be reached must keep a mark such as -1 or INT_MAX, and must not pass a level on."
            : "A level may be given only to a vertex that has none, and only from a vertex of the level before. The search must follow every edge of a vertex, and go on until a level finds no new vertex.");
}

/* What it means if the array is wrong as this content. An array whose name says nothing may be scratch. */
static PbOwnOutcome outcome_of_failure(const Judge *judge, Content content) {
    int source;
    if (content != LEVELS)
        return PB_OWN_PART_WRONG;
    if (is_named(judge, QUEUE_WORDS " parent parents pred predecessor visited"))
        return PB_OWN_UNJUDGED;
    if (is_named(judge, LEVEL_WORDS) &&
        !is_named(judge, "next cur curr current prev new old size sizes count"))
        return PB_OWN_WRONG;
    return judge->result->is_downloaded && count_of(judge, 0, &source) == 1 ? PB_OWN_PART_WRONG
                                                                            : PB_OWN_UNJUDGED;
}

/* A right reading stands against all others. Of the wrong ones, the one that comes nearest is reported. */
static void compare(Judge *judge, const PbGraphReading *reading, Content content, int source, int base) {
    if (judge->fewest_wrong == 0 || !search(judge, &reading->graph, source))
        return;
    int64_t wrong = 0;
    int nearest = 0;
    for (int vertex = 0; vertex < judge->vertices; vertex++)
        if (!is_right_at(judge, &reading->graph, content, base, vertex) &&
            (wrong++ == 0 || (unsigned)judge->level[vertex] < (unsigned)judge->level[nearest]))
            nearest = vertex;
    /* A search that finds nothing shows nothing. */
    const PbOwnOutcome outcome = wrong > 0           ? outcome_of_failure(judge, content)
                                 : judge->depth == 0 ? PB_OWN_UNJUDGED
                                 : content == MARKS  ? PB_OWN_PART_RIGHT
                                                     : PB_OWN_RIGHT;
    const bool counts = reading->is_sure || (wrong == 0 && judge->depth > 0);
    if (!counts || wrong >= judge->fewest_wrong || (wrong > 0 && outcome == PB_OWN_UNJUDGED))
        return;
    static const char *const contents[] = {"level", "each vertex's parent", "the visited vertices"};
    judge->fewest_wrong = outcome == PB_OWN_UNJUDGED ? 1 : wrong;
    judge->has_graph = true;
    *judge->verdict =
        (PbOwnVerdict){outcome, judge->vertices, reading->stored_edges, reading->spread, .binding = {""}};
    pb_refuse(&judge->verdict->binding, "%s, %s=%s; from vertex %d", reading->layout.text,
              judge->result->output.name, contents[content], source);
    if (wrong > 0)
        describe_mistake(judge, content, source, nearest, wrong);
}

/* Follows parents up from the first vertex that has one. */
static int root_of(const Judge *judge) {
    int vertex = 0;
    while (vertex < judge->vertices &&
           (!is_vertex(judge, judge->got[vertex]) || judge->got[vertex] == vertex))
        vertex++;
    vertex %= judge->vertices;
    for (int steps = 0; steps < judge->vertices && is_vertex(judge, judge->got[vertex]); steps++)
        vertex = judge->got[vertex];
    return vertex;
}

static void judge_reading(void *context, const PbGraphReading *reading) {
    Judge *judge = context;
    if (reading->is_sure != judge->is_sure)
        return;
    int source = 0, first = 0;
    count_of(judge, 0, &source);
    compare(judge, reading, LEVELS, source, 0);
    if (count_of(judge, 1, &first) == 1 && count_of(judge, 0, &(int){0}) != 1)
        compare(judge, reading, LEVELS, first, 1);
    if (is_named(judge, "parent parents pred predecessor predecessors"))
        compare(judge, reading, PARENTS, root_of(judge), 0);
    for (int vertex = 0, tried = 0; is_named(judge, "visited") && vertex < judge->vertices; vertex++)
        if ((vertex == 0 || judge->got[vertex] > 0) && tried++ < MOST_SOURCES)
            compare(judge, reading, MARKS, vertex, 0);
}

/* An unsure reading may fit a wrong result by chance. So against a sure one it raises only a doubt. */
static void judge_readings(Judge *judge) {
    judge->is_sure = true;
    pb_bfs_find_graphs(judge->result, judge->vertices, judge_reading, judge);
    const bool has_sure_graph = judge->has_graph;
    if (judge->fewest_wrong == 0)
        return;
    judge->is_sure = false;
    pb_bfs_find_graphs(judge->result, judge->vertices, judge_reading, judge);
    if (has_sure_graph && judge->fewest_wrong == 0)
        judge->verdict->outcome = PB_OWN_UNJUDGED;
}

/* Whether the array is as a search begins: one 0 among equal marks. */
static bool is_untouched(const PbOwnArray *array) {
    int64_t zeros = 0, marks = 0;
    for (int64_t i = 0; i < array->count; i++) {
        zeros += array->values[i] == 0;
        marks += array->values[i] == array->values[array->values[0] == 0];
    }
    return zeros == 1 && marks == array->count - 1;
}

void pb_bfs_judge_own_result(const PbOwnResult *result, PbOwnVerdict *verdict) {
    const PbOwnArray *output = &result->output;
    Judge judge = {result, output->values, .fewest_wrong = INT64_MAX, .verdict = verdict};
    /* An array of edges' costs is no result, though its name is like one's. */
    if (output->stride > 1 || output->count > INT32_MAX || is_named(&judge, QUEUE_WORDS) ||
        !(result->is_changed || result->is_downloaded || is_untouched(output)))
        return;
    judge.level = malloc((size_t)output->count * sizeof *judge.level);
    /* The array may have room for more vertices than the kernel is told of. */
    for (int64_t vertices = output->count; judge.level && vertices > 2 && !judge.has_graph;) {
        judge.vertices = (int)vertices;
        judge_readings(&judge);
        vertices = 0;
        for (int i = 0; i < result->number_count; i++)
            vertices = result->numbers[i] < judge.vertices ? pb_max(vertices, result->numbers[i]) : vertices;
    }
    free(judge.level);
}
