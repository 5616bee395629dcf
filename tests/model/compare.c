#include "model/compare.h"

static bool refers_alike(model *m, shoal_world *world, int id, shoal_entity real) {
    if (!id || shoal_is_null(real))
        return !id && shoal_is_null(real);
    creature *c = &m->all[id];
    /* A clone may have died before anybody had its handle. */
    if (shoal_is_null(c->handle) && c->life == SHOAL_DEAD &&
        shoal_life_of(world, real) == SHOAL_DEAD)
        c->handle = real;
    return shoal_same(c->handle, real);
}

static const char *values_mismatch(model *m, shoal_world *world, const creature *c, part which) {
    const holding *held = &c->parts[which];
    const void *items;
    if (part_is(which, BUFFER)) {
        shoal_buffer buffer = shoal_buffer_at(world, c->handle, type_of(which), false, NULL);
        if (buffer.count != held->count)
            return "a buffer's length differs";
        items = shoal_items_at(&buffer, type_of(which), NULL);
    } else {
        items = shoal_get_at(world, c->handle, type_of(which), NULL);
    }
    for (uint32_t i = 0; i < held->count; i++) {
        cell real = load_cell(which, items, i);
        value expected = m->values[held->first + i];
        if (real.number != expected.number)
            return "a value differs";
        if (!refers_alike(m, world, expected.entity, real.entity))
            return "a reference differs";
    }
    return NULL;
}

static const char *part_mismatch(model *m, shoal_world *world, const creature *c, part which) {
    const holding *held = &c->parts[which];
    if (shoal_has_at(world, c->handle, type_of(which), NULL) != held->has)
        return "an entity's components differ";
    if (!held->has)
        return NULL;
    if (part_is(which, ENABLEABLE) &&
        shoal_is_enabled_at(world, c->handle, type_of(which), NULL) == held->off)
        return "a switch differs";
    return part_is(which, DATA) ? values_mismatch(m, world, c, which) : NULL;
}

static const char *match_tree(model *m, shoal_world *world, int root) {
    shoal_entity top = m->all[root].handle, real = top;
    for (int id = root; id; id = model_next_in_tree(m, root, id)) {
        creature *c = &m->all[id];
        if (shoal_is_null(c->handle))
            c->handle = real;
        if (!shoal_same(c->handle, real) ||
            !shoal_same(shoal_parent_of(world, real), m->all[c->parent].handle))
            return "a tree differs";
        real = shoal_next_in_tree(world, top, real);
    }
    return shoal_is_null(real) ? NULL : "a tree has too many entities";
}

const char *model_mismatch(model *m, shoal_world *world) {
    const char *fault = shoal_world_validate(world) ? "the world is invalid" : NULL;
    for (int id = 1; id <= m->count && !fault; id++)
        if (model_alive(m, id) && !m->all[id].parent)
            fault = match_tree(m, world, id);
    for (int id = 1; id <= m->count && !fault; id++) {
        const creature *c = &m->all[id];
        if (shoal_life_of(world, c->handle) != c->life)
            return "an entity's life differs";
        for (part which = 0; c->life != SHOAL_DEAD && which < PART_COUNT && !fault; which++)
            fault = part_mismatch(m, world, c, which);
    }
    shoal_world_stats stats;
    shoal_world_get_stats(world, &stats);
    if (!fault && stats.entities != m->population)
        return "the number of entities differs";
    return fault;
}
