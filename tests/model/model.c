#include "model/model.h"

#include <stdlib.h>
#include <string.h>

const shoal_type *type_of(part which) {
    const shoal_type *types[] = {
        SHOAL_TYPE(Health), SHOAL_TYPE(Target),         SHOAL_TYPE(Marked),
        SHOAL_TYPE(Shield), SHOAL_TYPE(Team),           SHOAL_TYPE(Hit),
        SHOAL_TYPE(Socket), SHOAL_TYPE(shoal_disabled), SHOAL_TYPE(shoal_prefab)};
    return types[which];
}

static void make_room(model *m, int count) {
    if (count < m->capacity)
        return;
    m->capacity = 2 * count + 16;
    creature *grown = realloc(m->all, (size_t)m->capacity * sizeof *grown);
    if (!grown)
        abort();
    m->all = grown;
    m->all[0] = (creature){0};
}

void model_copy(model *to, const model *from) {
    make_room(to, from->count);
    to->count = from->count;
    if (from->all)
        memcpy(to->all, from->all, (size_t)(from->count + 1) * sizeof(creature));
}

bool model_alive(const model *m, int id) {
    return id > 0 && m->all[id].life == SHOAL_ALIVE;
}

int model_create(model *m) {
    make_room(m, m->count + 1);
    m->all[++m->count] = (creature){.life = SHOAL_ALIVE};
    return m->count;
}

static int next_in_tree(const model *m, int root, int id) {
    if (m->all[id].first)
        return m->all[id].first;
    while (id != root && !m->all[id].next)
        id = m->all[id].parent;
    return id == root ? 0 : m->all[id].next;
}

bool model_holds(const model *m, int root, int id) {
    while (id > 0 && id != root)
        id = m->all[id].parent;
    return id == root;
}

static void move_under(model *m, int id, int parent) {
    creature *c = &m->all[id];
    if (c->parent) {
        *(c->previous ? &m->all[c->previous].next : &m->all[c->parent].first) = c->next;
        *(c->next ? &m->all[c->next].previous : &m->all[c->parent].last) = c->previous;
    }
    c->parent = parent, c->next = 0, c->previous = m->all[parent].last;
    if (parent) {
        *(c->previous ? &m->all[c->previous].next : &m->all[parent].first) = id;
        m->all[parent].last = id;
    }
}

static void follow_clone(const model *m, int source, value *reference) {
    if (model_holds(m, source, reference->entity))
        reference->entity = m->all[reference->entity].copy;
}

int model_instantiate(model *m, int source) {
    for (int id = source; id; id = next_in_tree(m, source, id)) {
        int copy = model_create(m);
        m->all[id].copy = copy;
    }
    for (int id = source; id; id = next_in_tree(m, source, id)) {
        creature *copy = &m->all[m->all[id].copy];
        *copy = m->all[id];
        copy->handle = shoal_no_entity();
        copy->parent = copy->first = copy->last = copy->next = copy->previous = 0;
        copy->has[PREFAB] = copy->has[SOCKET] = false;
        follow_clone(m, source, &copy->values[TARGET]);
        for (size_t i = 0; i < copy->hit_count && i < KEPT_HITS; i++)
            follow_clone(m, source, &copy->hits[i]);
        if (id != source)
            move_under(m, m->all[id].copy, m->all[m->all[id].parent].copy);
    }
    return m->all[source].copy;
}

static void destroy_tree(model *m, int root) {
    for (int id = root; m->all[root].life == SHOAL_ALIVE;) {
        while (m->all[id].first)
            id = m->all[id].first;
        creature *c = &m->all[id];
        int parent = c->parent;
        move_under(m, id, 0);
        bool socket = c->has[SOCKET];
        memset(c->has, 0, sizeof c->has);
        c->has[SOCKET] = socket;
        c->life = socket ? SHOAL_AWAITING_CLEANUP : SHOAL_DEAD;
        id = parent;
    }
}

static void tag_tree(model *m, int root, part tag, bool has) {
    for (int id = root; id; id = next_in_tree(m, root, id))
        m->all[id].has[tag] = has;
}

static shoal_status set_parent(model *m, int id, int parent) {
    if (!model_alive(m, id) || (parent && !model_alive(m, parent)))
        return SHOAL_ERROR_DEAD_ENTITY;
    if (model_holds(m, id, parent))
        return SHOAL_ERROR_PARENT_CYCLE;
    if (parent && m->all[id].has[PREFAB] && !m->all[parent].has[PREFAB])
        return SHOAL_ERROR_PREFAB_PARENT;
    move_under(m, id, parent);
    if (m->all[parent].has[PREFAB])
        tag_tree(m, id, PREFAB, true);
    return SHOAL_OK;
}

static shoal_status check_kind(edit change) {
    bool tag = type_of(change.part)->size == 0;
    if (change.verb == REMOVE && change.part == PREFAB)
        return SHOAL_ERROR_MANAGED;
    if ((change.verb == APPEND && change.part != HIT) ||
        (change.verb == ENABLE && change.part != SHIELD) ||
        ((change.verb == SET || change.verb == ADD_VALUE) && tag) ||
        (change.verb == SET && change.count != 1 && change.part != HIT))
        return SHOAL_ERROR_WRONG_KIND;
    return SHOAL_OK;
}

static void write_value(creature *c, edit change) {
    value v = {change.value.number, change.value.entity == NOBODY ? 0 : change.value.entity};
    c->values[change.part] = v;
    if (change.part != HIT)
        return;
    if (change.verb != APPEND)
        c->hit_count = 0;
    for (size_t i = 0; i < change.count; i++, c->hit_count++)
        if (c->hit_count < KEPT_HITS)
            c->hits[c->hit_count] = (value){v.number + (int32_t)i, v.entity};
}

static void add_part(model *m, int id, part which) {
    creature *c = &m->all[id];
    if (which == PREFAB && !c->has[PREFAB])
        move_under(m, id, 0);
    if (which >= DISABLED)
        tag_tree(m, id, which, true);
    if (c->has[which])
        return;
    c->has[which] = true;
    c->values[which] = (value){which == HEALTH ? 100 : 0, 0};
    c->shield_off &= which != SHIELD;
    c->hit_count = which == HIT ? 0 : c->hit_count;
}

shoal_status model_edit(model *m, int id, edit change) {
    if (change.verb == DESTROY && id > 0)
        destroy_tree(m, id);
    if (change.verb == DESTROY)
        return SHOAL_OK;
    if (change.verb == SET_PARENT)
        return set_parent(m, id, change.value.entity);
    if (check_kind(change))
        return check_kind(change);
    bool adds = change.verb == ADD || change.verb == ADD_VALUE;
    if (id <= 0 || (m->all[id].life != SHOAL_ALIVE && (adds || !m->all[id].has[change.part])))
        return SHOAL_ERROR_DEAD_ENTITY;
    creature *c = &m->all[id];
    if (change.verb == REMOVE) {
        c->has[change.part] = false;
        if (change.part == DISABLED)
            tag_tree(m, id, DISABLED, false);
        if (c->life == SHOAL_AWAITING_CLEANUP)
            c->life = SHOAL_DEAD;
        return SHOAL_OK;
    }
    if (adds)
        add_part(m, id, change.part);
    if (!c->has[change.part])
        return SHOAL_ERROR_MISSING_COMPONENT;
    if (change.verb == ENABLE)
        c->shield_off = !change.count;
    else if (change.verb != ADD)
        write_value(c, change);
    return SHOAL_OK;
}

static bool counts_as_having(const creature *c, part which) {
    return c->has[which] && !(which == SHIELD && c->shield_off);
}

void model_edit_all(model *m, selector which, edit change) {
    bool *chosen = calloc((size_t)m->count + 1, sizeof *chosen);
    for (int id = 1; chosen && id <= m->count; id++) {
        const creature *c = &m->all[id];
        chosen[id] = counts_as_having(c, which.with) && !counts_as_having(c, which.without) &&
                     (!c->has[PREFAB] || which.with == PREFAB) &&
                     (!c->has[DISABLED] || which.with == DISABLED) &&
                     (which.with != TEAM || which.side < 0 || c->values[TEAM].number == which.side);
    }
    for (int id = 1; chosen && id <= m->count; id++)
        if (chosen[id])
            model_edit(m, id, change);
    free(chosen);
}

/* Comparing. */

static bool refers_alike(model *m, shoal_world *world, int id, shoal_entity real) {
    if (!id)
        return shoal_is_null(real);
    creature *c = &m->all[id];
    if (shoal_is_null(c->handle) && !shoal_is_null(real) &&
        shoal_life_of(world, real) == SHOAL_DEAD)
        c->handle = real; /* A clone that died before anybody had its handle. */
    return !shoal_is_null(real) && shoal_same(c->handle, real);
}

static const char *values_mismatch(model *m, shoal_world *world, const creature *c) {
    static const part numbers[] = {HEALTH, SHIELD, TEAM, SOCKET};
    for (size_t i = 0; i < 4; i++)
        if (c->has[numbers[i]] &&
            *(const int32_t *)shoal_get_at(world, c->handle, type_of(numbers[i]), NULL) !=
                c->values[numbers[i]].number)
            return "a value differs";
    if (shoal_is_enabled(world, c->handle, Shield) != counts_as_having(c, SHIELD))
        return "a switch differs";
    const Target *target = shoal_get(world, c->handle, Target);
    if (target && (target->weight != c->values[TARGET].number ||
                   !refers_alike(m, world, c->values[TARGET].entity, target->entity)))
        return "a reference differs";
    shoal_buffer buffer = shoal_get_buffer(world, c->handle, Hit);
    const Hit *hits = shoal_items(&buffer, Hit);
    if (buffer.count != (c->has[HIT] ? c->hit_count : 0))
        return "a buffer's length differs";
    for (size_t i = 0; i < buffer.count && i < KEPT_HITS; i++)
        if (hits[i].amount != c->hits[i].number ||
            !refers_alike(m, world, c->hits[i].entity, hits[i].from))
            return "a buffer's item differs";
    return NULL;
}

static const char *match_tree(model *m, shoal_world *world, int root) {
    shoal_entity top = m->all[root].handle, real = top;
    for (int id = root; id;
         id = next_in_tree(m, root, id), real = shoal_next_in_tree(world, top, real)) {
        creature *c = &m->all[id];
        if (shoal_is_null(c->handle))
            c->handle = real;
        if (!shoal_same(c->handle, real) ||
            !shoal_same(shoal_parent_of(world, real), m->all[c->parent].handle))
            return "a tree differs";
    }
    return shoal_is_null(real) ? NULL : "a tree has too many entities";
}

const char *model_mismatch(model *m, shoal_world *world) {
    const char *fault = shoal_world_validate(world) ? "the world is invalid" : NULL;
    for (int id = 1; id <= m->count && !fault; id++)
        if (model_alive(m, id) && !m->all[id].parent)
            fault = match_tree(m, world, id);
    uint64_t living = 0;
    for (int id = 1; id <= m->count && !fault; id++) {
        const creature *c = &m->all[id];
        if (shoal_life_of(world, c->handle) != c->life)
            return "an entity's life differs";
        if (c->life == SHOAL_DEAD)
            continue;
        living++;
        for (part which = 0; which < PART_COUNT; which++)
            if (shoal_has_at(world, c->handle, type_of(which), NULL) != c->has[which])
                return "an entity's components differ";
        fault = values_mismatch(m, world, c);
    }
    shoal_world_stats stats;
    shoal_world_get_stats(world, &stats);
    return fault ? fault : stats.entities == living ? NULL : "the number of entities differs";
}
