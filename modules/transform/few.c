#include "transform/few.h"

#include "transform/parts.h"

/* An entity that loses its matrix arrives in another archetype, and a filter on a tag sees the rows
 * that have arrived. */
#define ARRIVED_WITHOUT_MATRIX \
    SHOAL_WITHOUT(shoal_local_to_world), SH_OPTIONAL_IF_CHANGED(shoal_disabled)

/* Checking a row costs up to twice what the levels spend on one, so the changed bands may hold half
 * as many rows as there are children. Following the hierarchy may turn out to be in vain, so its
 * budget is smaller. A unit of that is a step from one sibling to the next. */
enum { CHILDREN_PER_CHECKED_ROW = 2, CHILDREN_PER_UNIT = 4 };
enum { COST_OF_SIBLING = 1, COST_OF_SUSPECT = 10 };
/* The levels have jobs to schedule however small the world is. */
enum { LEAST_BUDGET = 64 };

/* A child whose matrix may be wrong. */
typedef struct suspect {
    shoal_entity entity;
    uint32_t depth;
} suspect;

typedef struct inquiry {
    shoal_world *world;
    suspect *suspects; /* It has room for as many as the budget can pay for. */
    size_t count;
    size_t budget;
    size_t rows_unseen; /* Rows of changed bands that have not been checked yet. */
    bool given_up;
} inquiry;

static bool afford(inquiry *work, size_t cost) {
    work->given_up = work->given_up || cost > work->budget;
    if (!work->given_up)
        work->budget -= cost;
    return !work->given_up;
}

static void add_suspect(inquiry *work, shoal_entity entity, uint32_t depth) {
    if (afford(work, COST_OF_SUSPECT))
        work->suspects[work->count++] = (suspect){entity, depth < SHOAL_DEEP ? depth : SHOAL_DEEP};
}

static void suspect_children(inquiry *work, shoal_entity parent, uint32_t parent_depth) {
    for (shoal_entity child = shoal_first_child(work->world, parent);
         !shoal_is_null(child) && !work->given_up; child = shoal_next_sibling(work->world, child))
        add_suspect(work, child, parent_depth + 1);
}

/* A child in a band of changed matrices is left out, because that whole band is checked. */
static void suspect_unchecked_children(shoal_batch *batch, shoal_entity parent,
                                       uint32_t parent_depth) {
    inquiry *work = shoal_batch_data(batch);
    for (shoal_entity child = shoal_first_child(work->world, parent);
         !shoal_is_null(child) && afford(work, COST_OF_SIBLING);
         child = shoal_next_sibling(work->world, child))
        if (!shoal_lookup_changed(batch, child, shoal_local_to_world))
            add_suspect(work, child, parent_depth + 1);
}

static void suspect_under_band(shoal_batch *batch, const shoal_parent *parents) {
    const inquiry *work = shoal_batch_data(batch);
    const shoal_entity *entities = shoal_batch_entities(batch);
    for (size_t i = 0, count = shoal_batch_count(batch); i < count && !work->given_up; i++)
        suspect_unchecked_children(batch, entities[i], parents ? parents[i].depth : 0);
}

/* A matrix that someone else has written may be right and still be new to its children. A disabled
 * one is not checked at all, so nothing shows whether its children would need it. */
static bool hides_changes(shoal_batch *batch) {
    return shoal_batch_changed(batch, shoal_local_to_world) ||
           shoal_batch_has(batch, shoal_disabled);
}

static void mend_roots(shoal_batch *batch) {
    inquiry *work = shoal_batch_data(batch);
    size_t count = shoal_batch_count(batch);
    work->rows_unseen -= count;
    bool hidden = hides_changes(batch);
    if (hidden)
        suspect_under_band(batch, NULL);
    sh_local_parts parts = sh_parts_of(batch);
    if (work->given_up || !sh_has_parts(&parts) || shoal_batch_has(batch, shoal_disabled))
        return;
    const shoal_local_to_world *matrices = shoal_read(batch, shoal_local_to_world);
    shoal_local_to_world *written = NULL;
    for (size_t i = 0; i < count && !work->given_up; i++) {
        shoal_local_to_world wanted;
        sh_place_row(&wanted, NULL, &parts, i);
        if (sh_same_matrix(&matrices[i], &wanted))
            continue;
        if (!written)
            written = shoal_write(batch, shoal_local_to_world);
        written[i] = wanted;
        if (!hidden)
            suspect_children(work, shoal_batch_entities(batch)[i], 0);
    }
}

static void suspect_misplaced(shoal_batch *batch, const shoal_parent *parents) {
    inquiry *work = shoal_batch_data(batch);
    const shoal_local_to_world *matrices = shoal_read(batch, shoal_local_to_world);
    sh_local_parts parts = sh_parts_of(batch);
    const shoal_local_to_world *above = NULL;
    bool may_rest = false; /* The matrix above is a disabled one, so it proves nothing. */
    for (size_t i = 0, count = shoal_batch_count(batch); i < count && !work->given_up; i++) {
        if (i == 0 || !shoal_same(parents[i].entity, parents[i - 1].entity)) {
            above = shoal_lookup(batch, parents[i].entity, shoal_local_to_world);
            may_rest = above && shoal_lookup_enabled(batch, parents[i].entity, shoal_disabled);
        }
        if (may_rest || !sh_row_is_placed(&matrices[i], above, &parts, i))
            add_suspect(work, shoal_batch_entities(batch)[i], parents[i].depth);
    }
}

/* This writes nothing, because a stamp set here would make later bands look changed. */
static void check_children(shoal_batch *batch) {
    inquiry *work = shoal_batch_data(batch);
    const shoal_parent *parents = shoal_read(batch, shoal_parent);
    if (hides_changes(batch))
        suspect_under_band(batch, parents);
    if (!shoal_batch_has(batch, shoal_disabled)) {
        suspect_misplaced(batch, parents);
        return;
    }
    for (size_t i = 0, count = shoal_batch_count(batch); i < count && !work->given_up; i++)
        work->given_up = parents[i].depth == SHOAL_DEEP; /* As in mend_suspect. */
}

static void check_arrivals(shoal_batch *batch) {
    suspect_under_band(batch, shoal_read(batch, shoal_parent));
}

/* Returns whether the entity's children may now be wrong. Disabled entities that an enabled one
 * depends on, or that lie deep, are left to the levels, which know when to update them. */
static bool mend_suspect(inquiry *work, shoal_entity entity) {
    shoal_world *world = work->world;
    const shoal_local_to_world *matrix = shoal_get(world, entity, shoal_local_to_world);
    const shoal_parent *parent = shoal_get(world, entity, shoal_parent);
    if (!matrix || !parent)
        return false;
    if (shoal_has(world, entity, shoal_disabled)) {
        work->given_up = parent->depth == SHOAL_DEEP;
        return true;
    }
    const shoal_local_to_world *above = shoal_get(world, parent->entity, shoal_local_to_world);
    work->given_up = above && shoal_has(world, parent->entity, shoal_disabled);
    sh_local_parts parts = sh_parts_of_entity(world, entity);
    if (work->given_up || sh_row_is_placed(matrix, above, &parts, 0))
        return false;
    sh_place_row(shoal_edit(world, entity, shoal_local_to_world), above, &parts, 0);
    return true;
}

/* The room behind the listed suspects serves as the stack of the walk, where depths play no part.
 */
static void mend_tree(inquiry *work, shoal_entity entity) {
    size_t listed = work->count;
    while (!work->given_up) {
        if (mend_suspect(work, entity))
            suspect_children(work, entity, SHOAL_DEEP);
        if (work->count == listed)
            return;
        work->count--;
        entity = work->suspects[work->count].entity;
    }
}

/* Any order gives the same matrices, but from the top down no tree is walked twice. */
static void mend_suspects(inquiry *work) {
    for (uint32_t depth = 1; depth <= SHOAL_DEEP; depth++)
        for (size_t i = 0; i < work->count && !work->given_up; i++)
            if (work->suspects[i].depth == depth)
                mend_tree(work, work->suspects[i].entity);
}

static void inquire(inquiry *work, shoal_job_fn run, const shoal_query *query) {
    if (!work->given_up &&
        shoal_each(work->world, &(shoal_job_desc){.run = run, .query = *query, .data = work}))
        work->given_up = true;
}

static void check_changed_bands(inquiry *work) {
    if (work->rows_unseen)
        inquire(work, mend_roots,
                &(shoal_query)SHOAL_QUERY(
                    SHOAL_TERM(shoal_local_to_world, SHOAL_TERM_WRITE | SHOAL_TERM_CHANGED),
                    SH_LOCAL_PARTS(SH_OPTIONAL_IF_CHANGED), SHOAL_WITHOUT(shoal_parent),
                    SHOAL_OPTIONAL(shoal_disabled), SHOAL_LOOKUP(shoal_local_to_world)));
    if (work->rows_unseen)
        inquire(work, check_children,
                &(shoal_query)SHOAL_QUERY(
                    SHOAL_LOOKUP(shoal_local_to_world), SHOAL_LOOKUP(shoal_disabled),
                    SHOAL_CHANGED(shoal_local_to_world), SHOAL_CHANGED(shoal_parent),
                    SH_LOCAL_PARTS(SH_OPTIONAL_IF_CHANGED), SHOAL_OPTIONAL(shoal_disabled)));
}

bool sh_place_few(shoal_world *world, size_t children) {
    inquiry work = {.world = world, .budget = LEAST_BUDGET + children / CHILDREN_PER_UNIT};
    work.rows_unseen =
        shoal_count(world, &(shoal_query)SHOAL_QUERY(SHOAL_CHANGED(shoal_local_to_world),
                                                     SH_OPTIONAL_IF_CHANGED(shoal_parent),
                                                     SH_LOCAL_PARTS(SH_OPTIONAL_IF_CHANGED),
                                                     SHOAL_OPTIONAL(shoal_disabled)));
    if (work.rows_unseen > children / CHILDREN_PER_CHECKED_ROW)
        return false;
    size_t arrivals = shoal_count(world, &(shoal_query)SHOAL_QUERY(ARRIVED_WITHOUT_MATRIX));
    if (!work.rows_unseen && !arrivals)
        return true;
    if (arrivals > children) /* The levels are then cheaper than a closer look. */
        return false;
    work.suspects =
        shoal_frame_memory(world, (work.budget / COST_OF_SUSPECT + 1) * sizeof(suspect));
    if (!work.suspects)
        return false;
    check_changed_bands(&work);
    if (arrivals)
        inquire(&work, check_arrivals,
                &(shoal_query)SHOAL_QUERY(ARRIVED_WITHOUT_MATRIX, SHOAL_OPTIONAL(shoal_parent),
                                          SHOAL_LOOKUP(shoal_local_to_world)));
    mend_suspects(&work);
    return !work.given_up;
}
