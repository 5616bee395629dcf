#include "transform/disabled.h"

#include "transform/parts.h"

/* Looking under one disabled entity costs about as much as looking up this many parents. */
enum { COST_FROM_ABOVE = 3 };

static void find_enabled_children(shoal_batch *batch) {
    bool *found = shoal_batch_data(batch);
    const shoal_world *world = shoal_batch_world(batch);
    const shoal_entity *entities = shoal_batch_entities(batch);
    for (size_t i = 0, count = shoal_batch_count(batch); i < count && !*found; i++)
        for (shoal_entity child = shoal_first_child(world, entities[i]);
             !shoal_is_null(child) && !*found; child = shoal_next_sibling(world, child))
            *found = !shoal_lookup_enabled(batch, child, shoal_disabled);
}

/* Where many entities are disabled, this answers true without searching under them, because it is
 * then cheaper for each child to look at its own parent. */
bool sh_parents_may_be_disabled(shoal_world *world, const shoal_query *children) {
    shoal_query disabled = SHOAL_QUERY(SHOAL_WITH(shoal_disabled), SHOAL_WITH(shoal_local_to_world),
                                       SHOAL_LOOKUP(shoal_disabled));
    size_t count = shoal_count_rows(world, &disabled);
    if (!count || COST_FROM_ABOVE * count > shoal_count_rows(world, children))
        return count > 0;
    bool found = false;
    shoal_status status = shoal_each(
        world, &(shoal_job_desc){.run = find_enabled_children, .query = disabled, .data = &found});
    return found || status != SHOAL_OK;
}

/* Returns the block if it holds `needed` bytes, or else a larger copy that is padded with zeros.
 * Returns null if there is no memory. */
static void *block_of_at_least(shoal_world *world, void *block, size_t *size, size_t needed) {
    if (needed <= *size)
        return block;
    char *grown = shoal_frame_memory(world, 2 * needed);
    if (!grown)
        return NULL;
    memset(grown, 0, 2 * needed);
    if (block)
        memcpy(grown, block, *size);
    *size = 2 * needed;
    return grown;
}

static bool was_visited(const sh_lineages *lineages, shoal_entity entity) {
    uint32_t slot = (uint32_t)entity.bits;
    return slot / 8 < lineages->visited_bytes && (lineages->visited[slot / 8] >> slot % 8 & 1);
}

static bool push_ancestor(sh_lineages *lineages, size_t depth, shoal_entity entity) {
    uint32_t slot = (uint32_t)entity.bits;
    lineages->visited = block_of_at_least(lineages->world, lineages->visited,
                                          &lineages->visited_bytes, slot / 8 + 1);
    if (!lineages->visited)
        return false;
    lineages->stack = block_of_at_least(lineages->world, lineages->stack, &lineages->stack_bytes,
                                        (depth + 1) * sizeof entity);
    if (!lineages->stack)
        return false;
    lineages->visited[slot / 8] |= (unsigned char)(1U << slot % 8);
    lineages->stack[depth] = entity;
    return true;
}

static void place_ancestor(shoal_world *world, shoal_entity entity) {
    shoal_entity parent = shoal_parent_of(world, entity);
    sh_local_parts parts = sh_parts_of_entity(world, entity);
    bool is_root = shoal_is_null(parent);
    if (is_root && !sh_has_parts(&parts))
        return;
    const shoal_local_to_world *above =
        is_root ? NULL : shoal_get(world, parent, shoal_local_to_world);
    if (!sh_row_is_placed(shoal_get(world, entity, shoal_local_to_world), above, &parts, 0))
        sh_place_row(shoal_edit(world, entity, shoal_local_to_world), above, &parts, 0);
}

bool sh_place_if_disabled(sh_lineages *lineages, shoal_entity entity) {
    shoal_world *world = lineages->world;
    if (!shoal_has(world, entity, shoal_disabled))
        return true;
    size_t depth = 0;
    while (shoal_has(world, entity, shoal_local_to_world) && !was_visited(lineages, entity)) {
        if (!push_ancestor(lineages, depth, entity))
            return false;
        depth++;
        entity = shoal_parent_of(world, entity);
    }
    for (; depth > 0; depth--)
        place_ancestor(world, lineages->stack[depth - 1]);
    return true;
}
