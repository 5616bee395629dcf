/* The floor: the hashed grid of scenes/boids.c. Each batch sorts its entities by shelf, and then
 * each shelf sorts its own by cell, where boids only sums them. A search reads 27 cells that are as
 * wide as the radius. Boids has 65,536 cells for 50,000 fish, and so the table here grows to keep
 * at least one for each entity. */
#include "neighbours.h"

#include <stdlib.h>
#include <string.h>

enum { SHELF_BITS = 5, SHELVES = 1 << SHELF_BITS, FEWEST_CELL_BITS = 16 };

typedef struct sighting {
    Position place;
    uint32_t number;
} sighting;

/* Where a batch's sightings for each shelf start. */
typedef struct shelf_starts {
    uint32_t at[SHELVES + 1];
} shelf_starts;

typedef struct grid {
    uint32_t cell_bits;
    sighting *by_shelf, *by_cell;
    uint32_t *cell_of_sighting;
    shelf_starts *batches;
    size_t batch_count;
    uint32_t *starts; /* Of each cell in `by_cell`, and then the end of the last. */
} grid;

static uint32_t step_of(float coordinate) {
    return (uint32_t)(coordinate / NEIGHBOUR_RADIUS + 65536.0);
}

static uint32_t hash_cell(const grid *g, uint32_t x, uint32_t y, uint32_t z) {
    return (x * 73856093U + y * 19349663U + z * 83492791U) * 2654435761U >> (32 - g->cell_bits);
}

static void sight_batch(shoal_batch *batch) {
    const grid *g = shoal_batch_data(batch);
    const Position *places = shoal_read(batch, Position);
    uint32_t first = (uint32_t)shoal_batch_first(batch), count = (uint32_t)shoal_batch_count(batch);
    uint32_t cells[SHOAL_MAX_BATCH], shift = g->cell_bits - SHELF_BITS;
    shelf_starts next = {{first}};
    for (uint32_t i = 0; i < count; i++) {
        cells[i] = hash_cell(g, step_of(places[i].x), step_of(places[i].y), step_of(places[i].z));
        next.at[(cells[i] >> shift) + 1]++;
    }
    for (size_t shelf = 0; shelf < SHELVES; shelf++)
        next.at[shelf + 1] += next.at[shelf];
    g->batches[shoal_batch_index(batch)] = next;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t at = next.at[cells[i] >> shift]++;
        g->by_shelf[at] = (sighting){places[i], first + i};
        g->cell_of_sighting[at] = cells[i];
    }
}

static void sort_shelf(shoal_batch *batch) {
    const grid *g = shoal_batch_data(batch);
    size_t shelf = shoal_batch_first(batch), cells = (size_t)1 << (g->cell_bits - SHELF_BITS);
    const shelf_starts *end = g->batches + g->batch_count;
    uint32_t *own = g->starts + shelf * cells, before = 0;
    memset(own, 0, cells * sizeof *own);
    for (const shelf_starts *starts = g->batches; starts < end; starts++) {
        before += starts->at[shelf] - starts->at[0];
        for (uint32_t i = starts->at[shelf]; i < starts->at[shelf + 1]; i++)
            g->starts[g->cell_of_sighting[i]]++;
    }
    /* Each cell's count becomes its end, and filling it backwards leaves its start. */
    for (size_t cell = 0; cell < cells; cell++) {
        before += own[cell];
        own[cell] = before;
    }
    for (const shelf_starts *starts = g->batches; starts < end; starts++)
        for (uint32_t i = starts->at[shelf]; i < starts->at[shelf + 1]; i++)
            g->by_cell[--g->starts[g->cell_of_sighting[i]]] = g->by_shelf[i];
}

static inline void visit_cell(const grid *g, uint32_t cell, uint32_t own, Position here,
                              tally *sum) {
    for (uint32_t i = g->starts[cell]; i < g->starts[cell + 1]; i++) {
        const sighting *other = &g->by_cell[i];
        float x = other->place.x - here.x, y = other->place.y - here.y, z = other->place.z - here.z;
        if (x * x + y * y + z * z <= NEIGHBOUR_RADIUS * NEIGHBOUR_RADIUS)
            visit_neighbour(sum, own, other->number, x);
    }
}

static void visit_batch(shoal_batch *batch) {
    const grid *g = shoal_batch_data(batch);
    const Position *places = shoal_read(batch, Position);
    uint32_t first = (uint32_t)shoal_batch_first(batch), count = (uint32_t)shoal_batch_count(batch);
    tally sum = {0};
    for (uint32_t i = 0; i < count; i++) {
        Position here = places[i];
        uint32_t x = step_of(here.x), y = step_of(here.y), z = step_of(here.z);
        for (uint32_t dz = 0; dz < 3; dz++)
            for (uint32_t dy = 0; dy < 3; dy++)
                for (uint32_t dx = 0; dx < 3; dx++)
                    visit_cell(g, hash_cell(g, x + dx - 1, y + dy - 1, z + dz - 1), first + i, here,
                               &sum);
    }
    *(tally *)shoal_batch_result(batch) = sum;
}

static void *open_grid(const setting *s) {
    crowd *c = open_crowd(s);
    grid *g = allocate_or_exit(1, sizeof *g);
    g->cell_bits = FEWEST_CELL_BITS;
    while (1U << g->cell_bits < s->entities)
        g->cell_bits++;
    g->by_shelf = allocate_or_exit(s->entities, sizeof *g->by_shelf);
    g->by_cell = allocate_or_exit(s->entities, sizeof *g->by_cell);
    g->cell_of_sighting = allocate_or_exit(s->entities, sizeof *g->cell_of_sighting);
    g->batch_count = shoal_count_batches(c->world, &(shoal_query)SHOAL_QUERY(SHOAL_READ(Position)));
    g->batches = allocate_or_exit(g->batch_count, sizeof *g->batches);
    size_t cells = (size_t)1 << g->cell_bits;
    g->starts = allocate_or_exit(cells + 1, sizeof *g->starts);
    g->starts[cells] = s->entities;
    c->index = g;
    return c;
}

static void run_grid(void *context, uint32_t round) {
    (void)round;
    crowd *c = context;
    shoal_job job =
        shoal_schedule(c->world, &(shoal_job_desc){.run = sight_batch,
                                                   .query = SHOAL_QUERY(SHOAL_READ(Position)),
                                                   .data = c->index});
    job = shoal_schedule_for(
        c->world, SHELVES,
        &(shoal_job_desc){.run = sort_shelf, .data = c->index, .batch_size = 1, .after = job});
    visit_crowd(c, visit_batch, job);
}

static void close_grid(void *context) {
    crowd *c = context;
    grid *g = c->index;
    free(g->by_shelf);
    free(g->by_cell);
    free(g->cell_of_sighting);
    free(g->batches);
    free(g->starts);
    free(g);
    close_crowd(c);
}

const library neighbours_floor = {"floor",  open_grid,   prepare_crowd,
                                  run_grid, count_crowd, close_grid};
