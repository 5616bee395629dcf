/* A pass over the transforms.
 *
 * Roots go first. Children then go level by level, each reading its parent's matrix, so even one
 * vast tree is shared among the threads. A level takes two jobs: one decides which batches are out
 * of date, and one rewrites them. (In one job, a batch could see the change stamp that another was
 * just setting, and what is recomputed would depend on timing.) What lies SHOAL_DEEP levels down
 * or more is walked tree by tree.
 */
#include "shoal/transform.h"

#include <string.h>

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

static inline shoal_local_to_world compose_local(const local_parts *parts, size_t row) {
    shoal_vec3 t = parts->translation[row * parts->translation_step].value;
    shoal_quat q = parts->rotation[row * parts->rotation_step].value;
    shoal_vec3 s = parts->scale[row * parts->scale_step].value;
    float x2 = q.x + q.x, y2 = q.y + q.y, z2 = q.z + q.z;
    float xx = q.x * x2, yy = q.y * y2, zz = q.z * z2, xy = q.x * y2, xz = q.x * z2, yz = q.y * z2;
    float wx = q.w * x2, wy = q.w * y2, wz = q.w * z2;
    return (shoal_local_to_world){{(1 - (yy + zz)) * s.x, (xy + wz) * s.x, (xz - wy) * s.x, 0,
                                   (xy - wz) * s.y, (1 - (xx + zz)) * s.y, (yz + wx) * s.y, 0,
                                   (xz + wy) * s.z, (yz - wx) * s.z, (1 - (xx + yy)) * s.z, 0, t.x,
                                   t.y, t.z, 1}};
}

/* A parent without a matrix counts as the origin. Each column of the product is one vector. */
static inline void place_under(float *restrict world, const shoal_local_to_world *parent,
                               shoal_local_to_world local) {
    if (!parent) {
        memcpy(world, local.value, sizeof local);
        return;
    }
    const float *restrict p = parent->value, *l = local.value;
    for (size_t i = 0; i < 4; i++) {
        world[i] = p[i] * l[0] + p[4 + i] * l[1] + p[8 + i] * l[2];
        world[4 + i] = p[i] * l[4] + p[4 + i] * l[5] + p[8 + i] * l[6];
        world[8 + i] = p[i] * l[8] + p[4 + i] * l[9] + p[8 + i] * l[10];
        world[12 + i] = p[i] * l[12] + p[4 + i] * l[13] + p[8 + i] * l[14] + p[12 + i];
    }
}

static void place_roots(shoal_batch *batch) {
    local_parts parts = parts_of(batch);
    shoal_local_to_world *restrict matrices = shoal_write(batch, shoal_local_to_world);
    for (size_t i = 0, count = shoal_batch_count(batch); i < count; i++)
        matrices[i] = compose_local(&parts, i);
}

/* What is known of a batch of children. */
typedef struct batch_levels {
    uint16_t present, stale;               /* A bit for each depth. */
    uint64_t placed[SHOAL_MAX_BATCH / 64]; /* A bit for each row. */
} batch_levels;

typedef struct level_pass {
    batch_levels *batches;
    uint32_t depth;
} level_pass;

static void merge_levels(void *total, const void *part) {
    *(uint32_t *)total |= *(const uint32_t *)part;
}

static void survey_children(shoal_batch *batch) {
    const level_pass *pass = shoal_batch_data(batch);
    const shoal_parent *parents = shoal_read(batch, shoal_parent);
    size_t count = shoal_batch_count(batch);
    uint32_t differing = 0, present = 1U << parents[0].depth;
    for (size_t i = 0; i < count; i++)
        differing |= parents[i].depth ^ parents[0].depth;
    for (size_t i = 0; differing && i < count; i++)
        present |= 1U << parents[i].depth;
    bool changed =
        shoal_batch_changed(batch, shoal_parent) || shoal_batch_changed(batch, shoal_translation) ||
        shoal_batch_changed(batch, shoal_rotation) || shoal_batch_changed(batch, shoal_scale);
    pass->batches[shoal_batch_index(batch)] =
        (batch_levels){(uint16_t)present, (uint16_t)(changed ? present : 0), {0}};
    *(uint32_t *)shoal_batch_result(batch) = present;
}

static void check_parents(shoal_batch *batch) {
    const level_pass *pass = shoal_batch_data(batch);
    batch_levels *levels = &pass->batches[shoal_batch_index(batch)];
    if (!((levels->present & ~levels->stale) >> pass->depth & 1))
        return;
    const shoal_parent *parents = shoal_read(batch, shoal_parent);
    for (size_t i = 0, count = shoal_batch_count(batch); i < count; i++)
        if (parents[i].depth == pass->depth &&
            shoal_lookup_changed(batch, parents[i].entity, shoal_local_to_world)) {
            levels->stale |= (uint16_t)(1U << pass->depth);
            return;
        }
}

static bool is_placed(const batch_levels *levels, size_t row) {
    return levels->placed[row / 64] >> row % 64 & 1;
}

/* Parents can be anywhere, so all are asked for before the first is needed. */
static void find_parents(shoal_batch *batch, const shoal_parent *parents, size_t count,
                         uint32_t level, const shoal_local_to_world **above) {
    const shoal_local_to_world *found = NULL;
    shoal_entity last = shoal_no_entity();
    for (size_t i = 0; i < count; i++) {
        if (parents[i].depth == level && !shoal_same(parents[i].entity, last)) {
            last = parents[i].entity;
            found = shoal_lookup(batch, last, shoal_local_to_world);
#if defined(__GNUC__)
            __builtin_prefetch(found);
#endif
        }
        above[i] = found;
    }
}

/* The parent's row, if it is placed and among the few before this one; otherwise this one. */
static size_t placed_parent(const batch_levels *levels, const shoal_entity *entities, size_t row,
                            shoal_entity parent) {
    for (size_t back = 1; back <= NEARBY_ROWS && back <= row; back++)
        if (shoal_same(entities[row - back], parent))
            return is_placed(levels, row - back) ? row - back : row;
    return row;
}

/* A deeper row whose parent has just been placed in this same batch goes along, so trees that lie
 * together are read once and not once for each level. */
static void place_children(shoal_batch *batch) {
    const level_pass *pass = shoal_batch_data(batch);
    batch_levels levels = pass->batches[shoal_batch_index(batch)];
    uint32_t level = pass->depth, left = 0;
    if (!((levels.stale & levels.present) >> level & 1))
        return;
    local_parts parts = parts_of(batch);
    const shoal_parent *parents = shoal_read(batch, shoal_parent);
    const shoal_entity *entities = shoal_batch_entities(batch);
    shoal_local_to_world *matrices = shoal_write(batch, shoal_local_to_world);
    size_t count = shoal_batch_count(batch), near = 0;
    const shoal_local_to_world *above[SHOAL_MAX_BATCH];
    find_parents(batch, parents, count, level, above);
    for (size_t i = 0; i < count; i++) {
        if (is_placed(&levels, i))
            continue;
        shoal_parent parent = parents[i];
        if (parent.depth < level ||
            (parent.depth > level &&
             (near = placed_parent(&levels, entities, i, parent.entity)) == i)) {
            left |= 1U << parent.depth;
            continue;
        }
        place_under(matrices[i].value, parent.depth == level ? above[i] : &matrices[near],
                    compose_local(&parts, i));
        levels.placed[i / 64] |= (uint64_t)1 << i % 64;
    }
    levels.present = (uint16_t)left;
    pass->batches[shoal_batch_index(batch)] = levels;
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
        place_under(matrix->value, shoal_lookup(batch, parent, shoal_local_to_world),
                    compose_local(&parts, 0));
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

static void schedule_level(shoal_world *world, level_pass pass) {
    shoal_schedule(world,
                   &(shoal_job_desc){.run = check_parents,
                                     .query = SHOAL_QUERY(SHOAL_READ(shoal_parent),
                                                          SHOAL_WITH(shoal_local_to_world),
                                                          SHOAL_LOOKUP(shoal_local_to_world)),
                                     .data = &pass,
                                     .data_size = sizeof pass});
    shoal_schedule(
        world,
        &(shoal_job_desc){
            .run = place_children,
            .query = SHOAL_QUERY(SHOAL_READ(shoal_parent), SHOAL_WRITE(shoal_local_to_world),
                                 SHOAL_LOOKUP(shoal_local_to_world), LOCAL_PARTS(SHOAL_OPTIONAL)),
            .data = &pass,
            .data_size = sizeof pass,
            .disjoint = true /* It writes one depth, and reads the one above. */});
}

static void schedule_children(shoal_world *world, size_t batches) {
    level_pass pass = {shoal_frame_memory(world, batches * sizeof(batch_levels)), 0};
    if (!pass.batches)
        return;
    uint32_t present = 0;
    shoal_wait(world, shoal_schedule(world, &(shoal_job_desc){.run = survey_children,
                                                              .query = SHOAL_QUERY(
                                                                  SHOAL_READ(shoal_parent),
                                                                  SHOAL_WITH(shoal_local_to_world),
                                                                  LOCAL_PARTS(SHOAL_OPTIONAL)),
                                                              .data = &pass,
                                                              .data_size = sizeof pass,
                                                              .reduce = merge_levels,
                                                              .result = &present,
                                                              .result_size = sizeof present}));

    for (pass.depth = 1; pass.depth < SHOAL_DEEP; pass.depth++)
        if (present >> pass.depth & 1)
            schedule_level(world, pass);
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
