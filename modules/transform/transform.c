/* A pass over the transforms.
 *
 * Roots go first. Children then go level by level, each reading its parent's matrix, so even one
 * vast tree is shared among the threads. A level takes two jobs: one decides which batches are out
 * of date, and one rewrites them. (In one job, a batch could see the change stamp that another was
 * just setting, and what is recomputed would depend on timing.) What lies SHOAL_DEEP levels down
 * or more is walked tree by tree.
 *
 * A matrix that someone else may have written is checked, and rewritten only if it is wrong.
 * Otherwise two passes that do not share `changes_with` would keep each other busy for ever.
 */
#include "transform/disabled.h"
#include "transform/parts.h"

#define IF_CHANGED(T) SHOAL_TERM(T, SHOAL_TERM_ANY | SHOAL_TERM_READ | SHOAL_TERM_CHANGED)
#define OPTIONAL_IF_CHANGED(T) SHOAL_TERM(T, SHOAL_TERM_OPTIONAL | SHOAL_TERM_CHANGED)
#define LOCAL_PARTS(TERM) TERM(shoal_translation), TERM(shoal_rotation), TERM(shoal_scale)

enum { NEARBY_ROWS = 8 };

static bool parts_changed(shoal_batch *batch) {
    return shoal_batch_changed(batch, shoal_translation) ||
           shoal_batch_changed(batch, shoal_rotation) || shoal_batch_changed(batch, shoal_scale);
}

static bool roots_are_placed(shoal_batch *batch, const sh_local_parts *parts) {
    const shoal_local_to_world *matrices = shoal_read(batch, shoal_local_to_world);
    for (size_t i = 0, count = shoal_batch_count(batch); i < count; i++)
        if (!sh_row_is_placed(&matrices[i], NULL, parts, i))
            return false;
    return true;
}

static void place_roots(shoal_batch *batch) {
    sh_local_parts parts = sh_parts_of(batch);
    if (!parts_changed(batch) && roots_are_placed(batch, &parts))
        return;
    shoal_local_to_world *restrict matrices = shoal_write(batch, shoal_local_to_world);
    for (size_t i = 0, count = shoal_batch_count(batch); i < count; i++)
        sh_place_row(&matrices[i], NULL, &parts, i);
}

/* What is known of a batch of children. */
typedef struct batch_levels {
    uint16_t present, stale; /* A bit for each depth. Placed rows are no longer present. */
    uint16_t first, end;     /* Rows outside these are placed. */
    bool begun;              /* While this is false, `placed` is not initialised. */
    bool overwritten;        /* Someone else may have written its matrices. */
    bool placed[SHOAL_MAX_BATCH];
    const shoal_parent *with_disabled; /* Its parents if any of them is disabled, or else null. */
} batch_levels;

typedef struct level_pass {
    batch_levels *batches;
    uint32_t depth;
    bool seeks_disabled; /* Some child may have a disabled parent. */
} level_pass;

static void merge_levels(void *total, const void *part) {
    *(uint32_t *)total |= *(const uint32_t *)part;
}

static bool has_disabled_parent(shoal_batch *batch, const shoal_parent *parents) {
    for (size_t i = 0, count = shoal_batch_count(batch); i < count; i++)
        if ((i == 0 || !shoal_same(parents[i].entity, parents[i - 1].entity)) &&
            shoal_lookup_enabled(batch, parents[i].entity, shoal_disabled))
            return true;
    return false;
}

/* Notes which depths a batch holds. A changed batch claims all depths without reading its rows,
 * because every row will be placed anyway and placing the first level finds the real ones. */
static void survey_children(shoal_batch *batch) {
    const level_pass *pass = shoal_batch_data(batch);
    const shoal_parent *parents = shoal_read(batch, shoal_parent);
    size_t count = shoal_batch_count(batch);
    bool changed = shoal_batch_changed(batch, shoal_parent) || parts_changed(batch);
    uint32_t present = changed ? UINT16_MAX : 0;
    for (size_t i = 0; !changed && i < count; i++)
        present |= 1U << parents[i].depth;
    batch_levels *levels = &pass->batches[shoal_batch_index(batch)];
    levels->present = (uint16_t)present;
    levels->stale = changed ? UINT16_MAX : 0;
    levels->first = 0;
    levels->end = (uint16_t)count;
    levels->begun = false;
    levels->overwritten = shoal_batch_changed(batch, shoal_local_to_world);
    levels->with_disabled =
        pass->seeks_disabled && has_disabled_parent(batch, parents) ? parents : NULL;
    *(uint32_t *)shoal_batch_result(batch) = present;
}

static bool level_is_placed(shoal_batch *batch, const batch_levels *levels, uint32_t depth) {
    const shoal_parent *parents = shoal_read(batch, shoal_parent);
    const shoal_local_to_world *matrices = shoal_read(batch, shoal_local_to_world);
    sh_local_parts parts = sh_parts_of(batch);
    for (size_t i = levels->first; i < levels->end; i++)
        if (parents[i].depth == depth &&
            !sh_row_is_placed(&matrices[i],
                              shoal_lookup(batch, parents[i].entity, shoal_local_to_world), &parts,
                              i))
            return false;
    return true;
}

static void check_parents(shoal_batch *batch) {
    const level_pass *pass = shoal_batch_data(batch);
    batch_levels *levels = &pass->batches[shoal_batch_index(batch)];
    if (!((levels->present & ~levels->stale) >> pass->depth & 1))
        return;
    const shoal_parent *parents = shoal_read(batch, shoal_parent);
    for (size_t i = levels->first; i < levels->end; i++)
        if (parents[i].depth == pass->depth &&
            shoal_lookup_changed(batch, parents[i].entity, shoal_local_to_world)) {
            levels->stale |= (uint16_t)(1U << pass->depth);
            return;
        }
    if (levels->overwritten && !level_is_placed(batch, levels, pass->depth))
        levels->stale |= (uint16_t)(1U << pass->depth);
}

/* The rows of a batch to be placed, in order. */
typedef struct placements {
    size_t count;
    uint16_t rows[SHOAL_MAX_BATCH];
    const shoal_local_to_world *parents[SHOAL_MAX_BATCH];
} placements;

/* The parent's matrix, if it is placed and among the few rows before this one. */
static const shoal_local_to_world *placed_nearby(const batch_levels *levels,
                                                 const shoal_entity *entities,
                                                 const shoal_local_to_world *matrices, size_t row,
                                                 shoal_entity parent) {
    for (size_t stop = row > NEARBY_ROWS ? row - NEARBY_ROWS : 0; row-- > stop;)
        if (shoal_same(entities[row], parent))
            return levels->placed[row] ? &matrices[row] : NULL;
    return NULL;
}

/* Parents can be anywhere in memory, so all their matrices are prefetched before one is read. */
static const shoal_local_to_world *look_up_ahead(shoal_batch *batch, shoal_entity parent) {
    const shoal_local_to_world *matrix = shoal_lookup(batch, parent, shoal_local_to_world);
#if defined(__GNUC__)
    __builtin_prefetch(matrix);
#endif
    return matrix;
}

/* Chooses the rows of one depth. A deeper row whose parent is placed in this same batch goes along,
 * so trees that lie together are read once and not once for each level. */
static void choose_rows(shoal_batch *batch, batch_levels *levels, uint32_t depth,
                        const shoal_local_to_world *matrices, placements *chosen) {
    const shoal_parent *parents = shoal_read(batch, shoal_parent);
    const shoal_entity *entities = shoal_batch_entities(batch);
    shoal_entity last = shoal_no_entity();    /* Siblings are often neighbours. */
    const shoal_local_to_world *above = NULL; /* The matrix of `last`. */
    size_t count = 0, first_left = SHOAL_MAX_BATCH, end_left = 0;
    uint32_t left = 0;
    for (size_t row = levels->first, end = levels->end; row < end; row++) {
        shoal_parent parent = parents[row];
        if (levels->placed[row] || parent.depth < depth)
            continue;
        if (!shoal_same(parent.entity, last)) {
            const shoal_local_to_world *found =
                parent.depth == depth
                    ? look_up_ahead(batch, parent.entity)
                    : placed_nearby(levels, entities, matrices, row, parent.entity);
            if (!found && parent.depth > depth) {
                left |= 1U << parent.depth;
                first_left = first_left < row ? first_left : row;
                end_left = row + 1;
                continue;
            }
            last = parent.entity;
            above = found;
        }
        levels->placed[row] = true;
        chosen->rows[count] = (uint16_t)row;
        chosen->parents[count] = above;
        count++;
    }
    chosen->count = count;
    levels->present = (uint16_t)left;
    levels->first = (uint16_t)first_left;
    levels->end = (uint16_t)end_left;
}

static void place_level(shoal_batch *batch, batch_levels *levels, uint32_t depth) {
    if (!levels->begun)
        memset(levels->placed, false, levels->end);
    levels->begun = true;
    shoal_local_to_world *matrices = shoal_write(batch, shoal_local_to_world);
    placements chosen;
    choose_rows(batch, levels, depth, matrices, &chosen);
    sh_local_parts parts = sh_parts_of(batch);
    for (size_t i = 0; i < chosen.count; i++)
        sh_place_row(&matrices[chosen.rows[i]], chosen.parents[i], &parts, chosen.rows[i]);
}

static void place_children(shoal_batch *batch) {
    const level_pass *pass = shoal_batch_data(batch);
    batch_levels *levels = &pass->batches[shoal_batch_index(batch)];
    if ((levels->stale & levels->present) >> pass->depth & 1)
        place_level(batch, levels, pass->depth);
    uint32_t *present = shoal_batch_result(batch);
    if (present)
        *present = levels->present;
}

static void place_deep_entity(shoal_batch *batch, shoal_entity entity) {
    shoal_entity parent = shoal_parent_of(shoal_batch_world(batch), entity);
    bool stale = shoal_lookup_changed(batch, parent, shoal_local_to_world) ||
                 shoal_lookup_changed(batch, entity, shoal_parent) ||
                 shoal_lookup_changed(batch, entity, shoal_translation) ||
                 shoal_lookup_changed(batch, entity, shoal_rotation) ||
                 shoal_lookup_changed(batch, entity, shoal_scale);
    if (!stale && !shoal_lookup_changed(batch, entity, shoal_local_to_world))
        return;
    const shoal_local_to_world *above = shoal_lookup(batch, parent, shoal_local_to_world);
    sh_local_parts parts = sh_parts_from(shoal_lookup(batch, entity, shoal_translation),
                                         shoal_lookup(batch, entity, shoal_rotation),
                                         shoal_lookup(batch, entity, shoal_scale));
    const shoal_local_to_world *old =
        stale ? NULL : shoal_lookup(batch, entity, shoal_local_to_world);
    if (old && sh_row_is_placed(old, above, &parts, 0))
        return;
    shoal_local_to_world *matrix = shoal_lookup_write(batch, entity, shoal_local_to_world);
    if (matrix)
        sh_place_row(matrix, above, &parts, 0);
}

/* A tree whose top is disabled is walked only for the enabled entities that it may hold. */
static void place_deep_trees(shoal_batch *batch) {
    bool disabled = shoal_batch_has(batch, shoal_disabled);
    const shoal_world *world = shoal_batch_world(batch);
    const shoal_parent *parents = shoal_read(batch, shoal_parent);
    for (size_t i = 0, count = shoal_batch_count(batch); i < count; i++) {
        if (parents[i].depth < SHOAL_DEEP ||
            shoal_lookup(batch, parents[i].entity, shoal_parent)->depth == SHOAL_DEEP)
            continue;
        shoal_entity top = shoal_batch_entities(batch)[i];
        for (shoal_entity entity = top; !shoal_is_null(entity);
             entity = shoal_next_in_tree(world, top, entity))
            if (!disabled || !shoal_lookup_enabled(batch, entity, shoal_disabled))
                place_deep_entity(batch, entity);
    }
}

/* `present`, unless it is null, gets a bit for each depth that is left. */
static shoal_job schedule_level(shoal_world *world, level_pass pass, uint32_t *present) {
    shoal_schedule(world, &(shoal_job_desc){.run = check_parents,
                                            .query = SHOAL_QUERY(SHOAL_LOOKUP(shoal_local_to_world),
                                                                 SHOAL_READ(shoal_parent),
                                                                 SHOAL_READ(shoal_local_to_world),
                                                                 LOCAL_PARTS(SHOAL_OPTIONAL)),
                                            .data = &pass,
                                            .data_size = sizeof pass});
    return shoal_schedule(
        world,
        &(shoal_job_desc){
            .run = place_children,
            .query = SHOAL_QUERY(SHOAL_LOOKUP(shoal_local_to_world), SHOAL_READ(shoal_parent),
                                 SHOAL_WRITE(shoal_local_to_world), LOCAL_PARTS(SHOAL_OPTIONAL)),
            .data = &pass,
            .data_size = sizeof pass,
            .reduce = present ? merge_levels : NULL,
            .result = present,
            .result_size = present ? sizeof *present : 0,
            .disjoint = true /* It writes one depth, and reads the one above. */});
}

static void place_disabled_parents(shoal_world *world, const batch_levels *batches, size_t count) {
    sh_lineages lineages = {.world = world};
    for (const batch_levels *levels = batches; levels < batches + count; levels++)
        for (size_t i = 0; levels->with_disabled && i < levels->end; i++)
            if (!sh_place_if_disabled(&lineages, levels->with_disabled[i].entity))
                return;
}

static void schedule_children(shoal_world *world, size_t batches, bool seeks_disabled) {
    level_pass pass = {shoal_frame_memory(world, batches * sizeof(batch_levels)), 1,
                       seeks_disabled};
    if (!pass.batches)
        return;
    uint32_t present = 0;
    shoal_query children = SHOAL_QUERY(SHOAL_READ(shoal_parent), SHOAL_READ(shoal_local_to_world),
                                       LOCAL_PARTS(SHOAL_OPTIONAL), SHOAL_LOOKUP(shoal_disabled));
    shoal_wait(world, shoal_schedule(world, &(shoal_job_desc){.run = survey_children,
                                                              .query = children,
                                                              .data = &pass,
                                                              .data_size = sizeof pass,
                                                              .reduce = merge_levels,
                                                              .result = &present,
                                                              .result_size = sizeof present}));
    if (present && seeks_disabled) /* Nothing is present if the survey failed. */
        place_disabled_parents(world, pass.batches, batches);
    if (present >> 1 & 1)
        shoal_wait(world, schedule_level(world, pass, &present));
    for (pass.depth = 2; pass.depth < SHOAL_DEEP; pass.depth++)
        if (present >> pass.depth & 1)
            schedule_level(world, pass, NULL);
    if (present >> SHOAL_DEEP)
        shoal_schedule(world,
                       &(shoal_job_desc){
                           .run = place_deep_trees,
                           .query = SHOAL_QUERY(
                               SHOAL_READ(shoal_parent), SHOAL_LOOKUP(shoal_parent),
                               SHOAL_OPTIONAL(shoal_disabled), SHOAL_LOOKUP(shoal_disabled),
                               SHOAL_LOOKUP_WRITE(shoal_local_to_world), LOCAL_PARTS(SHOAL_LOOKUP)),
                           .serial = true});
}

static void find_parents(shoal_batch *batch) {
    bool *found = shoal_batch_data(batch);
    const shoal_world *world = shoal_batch_world(batch);
    const shoal_entity *entities = shoal_batch_entities(batch);
    for (size_t i = 0, count = shoal_batch_count(batch); i < count && !*found; i++)
        *found = !shoal_is_null(shoal_first_child(world, entities[i]));
}

/* An entity that loses its matrix arrives in another archetype, and a filter on a tag sees the rows
 * that have arrived. If those outnumber the children, a pass is cheaper than a closer look. */
static bool parent_may_have_lost_matrix(shoal_world *world, const shoal_query *children) {
    shoal_query arrived =
        SHOAL_QUERY(SHOAL_WITHOUT(shoal_local_to_world), OPTIONAL_IF_CHANGED(shoal_disabled));
    size_t count = shoal_count(world, &arrived);
    bool found = count && count > shoal_count_rows(world, children);
    if (count && !found)
        shoal_each(world, &(shoal_job_desc){.run = find_parents, .query = arrived, .data = &found});
    return found;
}

static bool anything_changed(shoal_world *world, const shoal_query *children) {
    shoal_query changed =
        SHOAL_QUERY(SHOAL_CHANGED(shoal_local_to_world), OPTIONAL_IF_CHANGED(shoal_parent),
                    LOCAL_PARTS(OPTIONAL_IF_CHANGED), SHOAL_OPTIONAL(shoal_disabled));
    return shoal_count(world, &changed) || parent_may_have_lost_matrix(world, children);
}

void shoal_update_transforms(shoal_world *world, shoal_system *system) {
    (void)system;
    shoal_query children = SHOAL_QUERY(SHOAL_WITH(shoal_parent), SHOAL_WITH(shoal_local_to_world));
    size_t batches = shoal_count_batches(world, &children);
    if (batches && !anything_changed(world, &children))
        return;
    shoal_query roots =
        SHOAL_QUERY(SHOAL_TERM(shoal_local_to_world, SHOAL_TERM_WRITE | SHOAL_TERM_CHANGED),
                    SHOAL_WITHOUT(shoal_parent), LOCAL_PARTS(IF_CHANGED));
    shoal_schedule(world, &(shoal_job_desc){.run = place_roots, .query = roots});
    if (batches)
        schedule_children(world, batches, sh_parents_may_be_disabled(world, &children));
}

shoal_status shoal_add_transforms(shoal_world *world) {
    shoal_system_desc desc = {.name = SHOAL_TRANSFORMS,
                              .place = SHOAL_OPENING,
                              .query = SHOAL_QUERY(SHOAL_WITH(shoal_local_to_world)),
                              .update = shoal_update_transforms};
    bool added = shoal_system_ensure(world, &desc);
    desc.name = SHOAL_PRESENTATION_TRANSFORMS;
    desc.group = SHOAL_PRESENTATION;
    desc.changes_with = SHOAL_TRANSFORMS;
    return added && shoal_system_ensure(world, &desc) ? SHOAL_OK : shoal_world_last_error(world);
}
