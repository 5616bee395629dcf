/* A pass over the transforms.
 *
 * Roots go first. Children then go level by level, each reading its parent's matrix, so even one
 * vast tree is shared among the threads. A level takes two jobs: one decides which batches are out
 * of date, and one rewrites them. (In one job, a batch could see the change stamp that another was
 * just setting, and what is recomputed would depend on timing.) What lies SHOAL_DEEP levels down
 * or more is walked tree by tree.
 */
#include "transform/compose.h"

#define IF_CHANGED(T) SHOAL_TERM(T, SHOAL_TERM_ANY | SHOAL_TERM_READ | SHOAL_TERM_CHANGED)
#define LOCAL_PARTS(TERM) TERM(shoal_translation), TERM(shoal_rotation), TERM(shoal_scale)

enum { NEARBY_ROWS = 8 };

/* Rows of the three parts. One that is absent has a step of zero. */
typedef struct local_parts {
    const shoal_translation *translation;
    const shoal_rotation *rotation;
    const shoal_scale *scale;
    size_t translation_step, rotation_step, scale_step;
} local_parts;

static local_parts parts_from(const shoal_translation *translation, const shoal_rotation *rotation,
                              const shoal_scale *scale) {
    static const shoal_translation origin = {{0, 0, 0}};
    static const shoal_rotation upright = {{0, 0, 0, 1}};
    static const shoal_scale unscaled = {{1, 1, 1}};
    return (local_parts){translation ? translation : &origin,
                         rotation ? rotation : &upright,
                         scale ? scale : &unscaled,
                         translation != NULL,
                         rotation != NULL,
                         scale != NULL};
}

static local_parts parts_of(shoal_batch *batch) {
    return parts_from(shoal_read(batch, shoal_translation), shoal_read(batch, shoal_rotation),
                      shoal_read(batch, shoal_scale));
}

/* A parent without a matrix counts as the origin. */
static inline void place_row(shoal_local_to_world *matrix, const shoal_local_to_world *parent,
                             const local_parts *parts, size_t row) {
    shoal_vec3 translation = parts->translation[row * parts->translation_step].value;
    sh_basis basis = sh_basis_of(&parts->rotation[row * parts->rotation_step].value,
                                 parts->scale[row * parts->scale_step].value);
    if (parent)
        sh_place_under(matrix->value, parent->value, basis, translation);
    else
        sh_place_at_origin(matrix->value, basis, translation);
}

static void place_roots(shoal_batch *batch) {
    local_parts parts = parts_of(batch);
    shoal_local_to_world *restrict matrices = shoal_write(batch, shoal_local_to_world);
    for (size_t i = 0, count = shoal_batch_count(batch); i < count; i++)
        place_row(&matrices[i], NULL, &parts, i);
}

/* What is known of a batch of children. */
typedef struct batch_levels {
    uint16_t present, stale; /* A bit for each depth. Placed rows are no longer present. */
    uint16_t first, end;     /* Rows outside these are placed. */
    bool begun;              /* Until then, `placed` is not set up. */
    bool placed[SHOAL_MAX_BATCH];
} batch_levels;

typedef struct level_pass {
    batch_levels *batches;
    uint32_t depth;
} level_pass;

static void merge_levels(void *total, const void *part) {
    *(uint32_t *)total |= *(const uint32_t *)part;
}

/* Where every row will be placed anyway, placing the first level finds out what else there is. */
static void survey_children(shoal_batch *batch) {
    const level_pass *pass = shoal_batch_data(batch);
    const shoal_parent *parents = shoal_read(batch, shoal_parent);
    size_t count = shoal_batch_count(batch);
    bool changed =
        shoal_batch_changed(batch, shoal_parent) || shoal_batch_changed(batch, shoal_translation) ||
        shoal_batch_changed(batch, shoal_rotation) || shoal_batch_changed(batch, shoal_scale);
    uint32_t present = changed ? UINT16_MAX : 0;
    for (size_t i = 0; !changed && i < count; i++)
        present |= 1U << parents[i].depth;
    batch_levels *levels = &pass->batches[shoal_batch_index(batch)];
    levels->present = (uint16_t)present, levels->stale = changed ? UINT16_MAX : 0;
    levels->first = 0, levels->end = (uint16_t)count, levels->begun = false;
    *(uint32_t *)shoal_batch_result(batch) = present;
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

/* Parents can be anywhere, so all are asked for before the first is needed. */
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
    const shoal_local_to_world *above = NULL; /* Its matrix. */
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
                first_left = first_left < row ? first_left : row, end_left = row + 1;
                continue;
            }
            last = parent.entity, above = found;
        }
        levels->placed[row] = true;
        chosen->rows[count] = (uint16_t)row, chosen->parents[count++] = above;
    }
    chosen->count = count;
    levels->present = (uint16_t)left;
    levels->first = (uint16_t)first_left, levels->end = (uint16_t)end_left;
}

static void place_level(shoal_batch *batch, batch_levels *levels, uint32_t depth) {
    if (!levels->begun)
        memset(levels->placed, false, levels->end);
    levels->begun = true;
    shoal_local_to_world *matrices = shoal_write(batch, shoal_local_to_world);
    placements chosen;
    choose_rows(batch, levels, depth, matrices, &chosen);
    local_parts parts = parts_of(batch);
    for (size_t i = 0; i < chosen.count; i++)
        place_row(&matrices[chosen.rows[i]], chosen.parents[i], &parts, chosen.rows[i]);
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
    if (!shoal_lookup_changed(batch, parent, shoal_local_to_world) &&
        !shoal_lookup_changed(batch, entity, shoal_parent) &&
        !shoal_lookup_changed(batch, entity, shoal_translation) &&
        !shoal_lookup_changed(batch, entity, shoal_rotation) &&
        !shoal_lookup_changed(batch, entity, shoal_scale))
        return;
    shoal_local_to_world *matrix = shoal_lookup_write(batch, entity, shoal_local_to_world);
    local_parts parts = parts_from(shoal_lookup(batch, entity, shoal_translation),
                                   shoal_lookup(batch, entity, shoal_rotation),
                                   shoal_lookup(batch, entity, shoal_scale));
    if (matrix)
        place_row(matrix, shoal_lookup(batch, parent, shoal_local_to_world), &parts, 0);
}

static void place_deep_trees(shoal_batch *batch) {
    const shoal_world *world = shoal_batch_world(batch);
    const shoal_parent *parents = shoal_read(batch, shoal_parent);
    for (size_t i = 0, count = shoal_batch_count(batch); i < count; i++) {
        if (parents[i].depth < SHOAL_DEEP ||
            shoal_lookup(batch, parents[i].entity, shoal_parent)->depth == SHOAL_DEEP)
            continue;
        shoal_entity top = shoal_batch_entities(batch)[i];
        for (shoal_entity entity = top; !shoal_is_null(entity);
             entity = shoal_next_in_tree(world, top, entity))
            place_deep_entity(batch, entity);
    }
}

/* `present`, unless it is null, gets a bit for each depth that is left. */
static shoal_job schedule_level(shoal_world *world, level_pass pass, uint32_t *present) {
    shoal_schedule(world, &(shoal_job_desc){.run = check_parents,
                                            .query = SHOAL_QUERY(SHOAL_LOOKUP(shoal_local_to_world),
                                                                 SHOAL_READ(shoal_parent),
                                                                 SHOAL_WITH(shoal_local_to_world)),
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

static void schedule_children(shoal_world *world, size_t batches) {
    level_pass pass = {shoal_frame_memory(world, batches * sizeof(batch_levels)), 1};
    if (!pass.batches)
        return;
    uint32_t present = 0;
    shoal_query children = SHOAL_QUERY(SHOAL_READ(shoal_parent), SHOAL_WITH(shoal_local_to_world),
                                       LOCAL_PARTS(SHOAL_OPTIONAL));
    shoal_wait(world, shoal_schedule(world, &(shoal_job_desc){.run = survey_children,
                                                              .query = children,
                                                              .data = &pass,
                                                              .data_size = sizeof pass,
                                                              .reduce = merge_levels,
                                                              .result = &present,
                                                              .result_size = sizeof present}));
    if (present >> 1 & 1)
        shoal_wait(world, schedule_level(world, pass, &present));
    for (pass.depth = 2; pass.depth < SHOAL_DEEP; pass.depth++)
        if (present >> pass.depth & 1)
            schedule_level(world, pass, NULL);
    if (present >> SHOAL_DEEP)
        shoal_schedule(
            world, &(shoal_job_desc){.run = place_deep_trees,
                                     .query = SHOAL_QUERY(SHOAL_READ(shoal_parent),
                                                          SHOAL_LOOKUP(shoal_parent),
                                                          SHOAL_LOOKUP_WRITE(shoal_local_to_world),
                                                          LOCAL_PARTS(SHOAL_LOOKUP)),
                                     .serial = true});
}

void shoal_update_transforms(shoal_world *world, shoal_system *system) {
    (void)system;
    shoal_query changed =
        SHOAL_QUERY(SHOAL_CHANGED(shoal_local_to_world),
                    SHOAL_TERM(shoal_parent, SHOAL_TERM_OPTIONAL | SHOAL_TERM_CHANGED),
                    SHOAL_TERM(shoal_translation, SHOAL_TERM_OPTIONAL | SHOAL_TERM_CHANGED),
                    SHOAL_TERM(shoal_rotation, SHOAL_TERM_OPTIONAL | SHOAL_TERM_CHANGED),
                    SHOAL_TERM(shoal_scale, SHOAL_TERM_OPTIONAL | SHOAL_TERM_CHANGED));
    size_t children =
        shoal_count_batches(world, &(shoal_query)SHOAL_QUERY(SHOAL_WITH(shoal_parent),
                                                             SHOAL_WITH(shoal_local_to_world)));
    if (children && !shoal_count(world, &changed))
        return;
    shoal_schedule(world, &(shoal_job_desc){.run = place_roots,
                                            .query = SHOAL_QUERY(SHOAL_WRITE(shoal_local_to_world),
                                                                 SHOAL_WITHOUT(shoal_parent),
                                                                 LOCAL_PARTS(IF_CHANGED))});
    if (children)
        schedule_children(world, children);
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
