#include "store/plan.h"

#include "store/hierarchy.h"

/* Rough nanoseconds for a row, to decide whether a step is worth sharing. */
enum { ROUTE_COST = 2, MOVE_COST = 25 };

sh_plan *sh_plan_for(sh_store *store, uint32_t chunk_id) {
    sh_chunk *chunk = &store->chunks.items[chunk_id];
    if (chunk->plan)
        return chunk->plan;
    uint32_t rows = sh_rows_in(chunk);
    sh_plan *plan = sh_scratch(store, 1, sizeof *plan + rows * (sizeof(void *) + sizeof(uint16_t)));
    if (!plan || !sh_push(store->heap, store->plans, plan))
        return NULL;
    *plan = (sh_plan){.source = chunk->archetype, .chunk = chunk_id, .rows = rows};
    plan->destinations = (sh_archetype **)(plan + 1);
    plan->order = (uint16_t *)(plan->destinations + rows);
    return chunk->plan = plan;
}

void sh_plan_vary(sh_plan *plan, sh_archetype *destination) {
    for (uint32_t word = 0; word * 64 < plan->rows; word++)
        for (uint64_t bits = plan->marked[word]; bits; bits &= bits - 1) {
            plan->destinations[word * 64 + sh_lowest_bit(bits)] = plan->common;
            plan->mixed = true;
        }
    plan->common = destination;
}

/* The bits of the rows from `row` up to `end`, in the word that holds the first. */
static uint64_t range_bits(uint32_t row, uint32_t end) {
    return UINT64_MAX >> (64 - SH_MIN(end - row, 64)) << row % 64;
}

void sh_mark(sh_plan *plan, uint32_t first, uint32_t count, sh_archetype *destination) {
    uint32_t end = first + count;
    if (sh_plan_expect(plan, destination))
        for (uint32_t row = first; row < end; row++)
            plan->destinations[row] = destination;
    for (uint32_t row = first; row < end; row = (row | 63) + 1)
        plan->marked[row / 64] |= range_bits(row, end);
}

bool sh_none_marked(const sh_plan *plan, uint32_t first, uint32_t count) {
    for (uint32_t row = first, end = first + count; row < end; row = (row | 63) + 1)
        if (plan->marked[row / 64] & range_bits(row, end))
            return false;
    return true;
}

/* Step 1: sort each chunk's leaving rows by destination. */

static uint32_t route_key(const sh_plan *plan, uint32_t row) {
    return plan->destinations[row] ? plan->destinations[row]->id + 1 : 0;
}

/* A stable radix sort, on only the bytes in which keys differ. */
static void sort_by_destination(sh_plan *plan) {
    uint32_t differing = 0, first_key = route_key(plan, plan->order[0]);
    for (uint32_t i = 0; i < plan->leaving; i++)
        differing |= route_key(plan, plan->order[i]) ^ first_key;
    for (uint32_t shift = 0; shift < 32; shift += 8) {
        if (!(differing >> shift & 0xFF))
            continue;
        uint16_t starts[257] = {0}, sorted[SH_CHUNK_ROWS];
        for (uint32_t i = 0; i < plan->leaving; i++)
            starts[(route_key(plan, plan->order[i]) >> shift & 0xFF) + 1]++;
        for (uint32_t digit = 1; digit < 256; digit++)
            starts[digit] = (uint16_t)(starts[digit] + starts[digit - 1]);
        for (uint32_t i = 0; i < plan->leaving; i++)
            sorted[starts[route_key(plan, plan->order[i]) >> shift & 0xFF]++] = plan->order[i];
        memcpy(plan->order, sorted, plan->leaving * sizeof *sorted);
    }
}

static void list_marked_rows(sh_plan *plan) {
    uint16_t *order = plan->order;
    uint32_t count = 0;
    for (uint32_t word = 0; word * 64 < plan->rows; word++) {
        uint64_t bits = plan->marked[word];
        if (bits == UINT64_MAX) {
            for (uint32_t i = 0; i < 64; i++)
                order[(size_t)count + i] = (uint16_t)(word * 64 + i);
            count += 64;
            continue;
        }
        for (; bits; bits &= bits - 1)
            order[count++] = (uint16_t)(word * 64 + sh_lowest_bit(bits));
    }
    plan->leaving = count;
}

/* A row may have been marked for where it is. */
static void unmark_staying_rows(sh_plan *plan) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < plan->leaving; i++) {
        uint16_t row = plan->order[i];
        if (sh_planned(plan, row) == plan->source)
            plan->marked[row / 64] &= ~((uint64_t)1 << row % 64);
        else
            plan->order[count++] = row;
    }
    plan->leaving = count;
}

static void find_mixed_routes(sh_store *store, sh_plan *plan) {
    sort_by_destination(plan);
    uint32_t count = 1;
    for (uint32_t i = 1; i < plan->leaving; i++)
        count += plan->destinations[plan->order[i]] != plan->destinations[plan->order[i - 1]];
    if (count > SH_LENGTH(plan->few_routes)) {
        sh_lock(&store->mutex);
        plan->routes = sh_scratch(store, count, sizeof(sh_route));
        sh_unlock(&store->mutex);
        plan->failed = !plan->routes;
    }
    for (uint32_t i = 0; i < plan->leaving && plan->routes; i++) {
        sh_archetype *to = plan->destinations[plan->order[i]];
        if (i == 0 || to != plan->routes[plan->route_count - 1].to)
            plan->routes[plan->route_count++] = (sh_route){to, i, 0, 0};
        plan->routes[plan->route_count - 1].count++;
    }
}

static void find_routes(sh_store *store, sh_plan *plan) {
    plan->routes = plan->few_routes;
    list_marked_rows(plan);
    if (plan->mixed || plan->common == plan->source)
        unmark_staying_rows(plan);
    if (plan->leaving && plan->mixed)
        find_mixed_routes(store, plan);
    else if (plan->leaving)
        plan->routes[plan->route_count++] = (sh_route){plan->common, 0, plan->leaving, 0};
}

static void find_routes_task(void *context, size_t first, size_t end) {
    sh_store *store = context;
    for (size_t i = first; i < end; i++)
        find_routes(store, store->plans.items[i]);
}

/* Step 2: make room. */

static bool can_transfer(const sh_plan *plan) {
    const sh_archetype *to = plan->route_count == 1 ? plan->routes[0].to : NULL;
    return to && plan->leaving == SH_CHUNK_ROWS && sh_same_layout(plan->source, to) &&
           !(to->traits & SH_HAS_DESTROYED);
}

shoal_status sh_plans_reserve(sh_store *store) {
    size_t marks = 0, deaths = 0;
    sh_for (sh_plan *, plan, store->plans)
        for (uint32_t word = 0; word * 64 < (*plan)->rows; word += 8)
            marks += (size_t)8 * sh_count_bits((*plan)->marked[word]); /* A sample will do. */
    sh_parallel(store->scheduler, "find routes", store->plans.count, marks * ROUTE_COST,
                find_routes_task, store);

    sh_for (sh_plan *, item, store->plans) {
        sh_plan *plan = *item;
        if (plan->failed || (plan->leaving && !sh_store_touch(store, plan->source)))
            return SHOAL_ERROR_OUT_OF_MEMORY;
        plan->transferred = can_transfer(plan);
        for (const sh_route *route = plan->routes; route < plan->routes + plan->route_count;
             route++) {
            if (!route->to)
                deaths += route->count;
            else if (!sh_store_touch(store, route->to))
                return SHOAL_ERROR_OUT_OF_MEMORY;
            else if (plan->transferred)
                route->to->adopting++;
            else
                route->to->arriving += route->count;
        }
    }
    sh_for (sh_archetype *, touched, store->touched) {
        sh_archetype *archetype = *touched;
        SH_TRY(sh_reserve_rows(store, archetype, (size_t)archetype->count + archetype->arriving,
                               archetype->adopting));
    }
    return sh_reserve_free(store, store->free.count + deaths);
}

/* Step 3: copy the leaving rows to the ends of their destinations. */

typedef struct plan_commit {
    sh_store *store;
    sh_initial initial;
} plan_commit;

/* Returns the number of rows that are copied or die. */
static size_t assign_arrivals(sh_store *store) {
    sh_for (sh_plan *, item, store->plans)
        if ((*item)->transferred) {
            sh_transfer_chunk(store, (*item)->chunk, (*item)->routes[0].to);
            store->chunks.items[(*item)->chunk].plan = NULL;
            (*item)->leaving = (*item)->route_count = 0;
        }
    size_t total = 0;
    sh_for (sh_plan *, item, store->plans) {
        sh_plan *plan = *item;
        total += plan->leaving;
        if (plan->leaving)
            plan->source->leaving += plan->leaving;
        for (sh_route *route = plan->routes; route < plan->routes + plan->route_count; route++) {
            route->arrival = route->to ? route->to->count : store->free.count;
            if (route->to) {
                route->to->count += route->count;
            } else {
                store->free.count += route->count;
                store->entity_count -= route->count;
            }
        }
    }
    return total;
}

static void bury_rows(sh_store *store, sh_plan *plan, const sh_route *route) {
    const shoal_entity *entities = sh_entities(&store->chunks.items[plan->chunk]);
    shoal_entity *freed = store->free.items + route->arrival;
    sh_record *records = store->records.items;
    const uint16_t *rows = plan->order + route->first;
    bool retires = false;
    for (uint32_t i = 0; i < route->count; i++) {
        shoal_entity entity = entities[rows[i]];
        records[sh_slot(entity)] = (sh_record){SH_NO_GENERATION, SH_NOWHERE};
        freed[i] = sh_handle(sh_slot(entity), sh_generation(entity) + 1);
        retires |= sh_generation(entity) == SH_LAST_GENERATION;
    }
    plan->retires = retires;
}

static void send_rows(const plan_commit *commit, const sh_plan *plan, const sh_route *route) {
    const sh_chunk *from = &commit->store->chunks.items[plan->chunk];
    for (uint32_t done = 0, count; done < route->count; done += count) {
        sh_location to = sh_row_location(route->to, (uint32_t)route->arrival + done);
        count = SH_MIN(route->count - done, SH_CHUNK_ROWS - sh_row(to));
        uint16_t rows[SH_CHUNK_ROWS];
        for (uint32_t i = 0; i < count; i++)
            rows[i] = (uint16_t)(sh_row(to) + i);
        sh_move_rows(commit->store, sh_chunk_id(to), rows, from, plan->order + route->first + done,
                     count, commit->initial);
    }
}

static void follow_route(const plan_commit *commit, sh_plan *plan, const sh_route *route) {
    sh_store *store = commit->store;
    const sh_chunk *chunk = &store->chunks.items[plan->chunk];
    const uint16_t *rows = plan->order + route->first;
    sh_free_buffers(store, chunk, rows, route->count, route->to);
    if (sh_has_hierarchy(store) && (!route->to || (route->to->traits & SH_HAS_DESTROYED)))
        for (uint32_t i = 0; i < route->count; i++) {
            sh_links *links = sh_links_at(store, sh_slot(sh_entities(chunk)[rows[i]]));
            if (links)
                *links = (sh_links){0};
        }
    if (route->to)
        send_rows(commit, plan, route);
    else
        bury_rows(store, plan, route);
}

static void follow_routes_task(void *context, size_t first, size_t end) {
    const plan_commit *commit = context;
    for (size_t i = first; i < end; i++) {
        sh_plan *plan = commit->store->plans.items[i];
        for (uint32_t route = 0; route < plan->route_count; route++)
            follow_route(commit, plan, &plan->routes[route]);
    }
}

/* Step 4: close the holes. An archetype will end at count - leaving: the marked rows below that are
 * its holes, and exactly as many unmarked rows lie beyond, to fill them. */

/* Bits for the rows that stay, among the rest of the 64 that `row` is one of, from bit 0. */
static uint64_t staying_from(const sh_store *store, const sh_archetype *archetype, uint32_t row) {
    const sh_plan *plan = sh_chunk_at(store, sh_row_location(archetype, row))->plan;
    return (plan ? ~plan->marked[sh_row(row) / 64] : UINT64_MAX) >> row % 64;
}

static uint32_t skip_fillers(const sh_store *store, const sh_archetype *archetype, uint32_t row,
                             uint32_t count) {
    for (;; row = (row | 63) + 1) {
        uint64_t bits = staying_from(store, archetype, row);
        if (sh_count_bits(bits) < count) {
            count -= sh_count_bits(bits);
            continue;
        }
        while (--count)
            bits &= bits - 1;
        return row + sh_lowest_bit(bits) + 1;
    }
}

static size_t assign_fillers(sh_store *store) {
    sh_for (sh_archetype *, archetype, store->touched)
        (*archetype)->filler = (*archetype)->count - (*archetype)->leaving;
    size_t total = 0;
    sh_for (sh_plan *, item, store->plans) {
        sh_plan *plan = *item;
        sh_archetype *source = plan->source;
        uint32_t start = store->chunks.items[plan->chunk].index << SH_CHUNK_SHIFT;
        uint32_t end = source->count - source->leaving;
        if (!plan->leaving || start >= end)
            continue;
        plan->holes = plan->leaving;
        if (end - start < plan->rows)
            for (uint32_t i = 0; i < plan->leaving; i++)
                plan->holes -= plan->order[i] >= end - start;
        plan->first_filler = source->filler;
        if (plan->holes)
            source->filler = skip_fillers(store, source, source->filler, plan->holes);
        total += plan->holes;
    }
    return total;
}

static void close_holes(sh_store *store, const sh_plan *plan) {
    uint16_t holes[SH_CHUNK_ROWS], fillers[SH_CHUNK_ROWS];
    uint32_t found = 0, bands = 0;
    for (uint32_t word = 0; found < plan->holes; word++)
        for (uint64_t bits = plan->marked[word]; bits && found < plan->holes; bits &= bits - 1) {
            holes[found++] = (uint16_t)(word * 64 + sh_lowest_bit(bits));
            bands |= 1U << word * 64 / SH_BAND_ROWS;
        }
    for (; bands; bands &= bands - 1)
        sh_stamp_band(store, &store->chunks.items[plan->chunk],
                      sh_lowest_bit(bands) * SH_BAND_ROWS);

    for (uint32_t done = 0, row = plan->first_filler; done < plan->holes;) {
        const sh_chunk *from = sh_chunk_at(store, sh_row_location(plan->source, row));
        uint32_t count = 0, wanted = plan->holes - done;
        do {
            for (uint64_t bits = staying_from(store, plan->source, row); bits && count < wanted;
                 bits &= bits - 1)
                fillers[count++] = (uint16_t)(sh_row(row) + sh_lowest_bit(bits));
            row = (row | 63) + 1;
        } while (count < wanted && sh_row(row));
        if (count)
            sh_move_rows(store, plan->chunk, holes + done, from, fillers, count, (sh_initial){0});
        done += count;
    }
}

static void close_holes_task(void *context, size_t first, size_t end) {
    sh_store *store = context;
    for (size_t i = first; i < end; i++)
        if (store->plans.items[i]->holes)
            close_holes(store, store->plans.items[i]);
}

/* A slot whose generations have run out is never used again. */
static void retire_slots(sh_store *store, size_t first_freed) {
    bool any = false;
    sh_for (sh_plan *, plan, store->plans)
        any |= (*plan)->retires;
    if (!any)
        return;
    size_t kept = first_freed;
    for (size_t i = first_freed; i < store->free.count; i++)
        if (sh_generation(store->free.items[i]) <= SH_LAST_GENERATION)
            store->free.items[kept++] = store->free.items[i];
    store->free.count = kept;
}

void sh_plans_commit(sh_store *store, sh_initial initial) {
    size_t first_freed = store->free.count, plans = store->plans.count;
    plan_commit commit = {store, initial};
    sh_parallel(store->scheduler, "move rows", plans, assign_arrivals(store) * MOVE_COST,
                follow_routes_task, &commit);
    sh_parallel(store->scheduler, "close holes", plans, assign_fillers(store) * MOVE_COST,
                close_holes_task, store);
    sh_for (sh_archetype *, touched, store->touched) {
        sh_archetype *archetype = *touched;
        uint32_t first_arrival = archetype->count - archetype->arriving;
        archetype->count -= archetype->leaving;
        sh_stamp_rows(store, archetype, first_arrival, archetype->count);
    }
    retire_slots(store, first_freed);
}
