/* What each edit means in the model, by the traits of its part. */
#include "model/model.h"

/* Refusing. */

shoal_status model_check_kind(edit change) {
    if (change.verb == DESTROY || change.verb == SET_PARENT)
        return SHOAL_OK;
    if (part_is(change.part, change.verb == REMOVE ? MANAGED | PERMANENT : MANAGED))
        return SHOAL_ERROR_MANAGED;
    bool suits = true;
    if (change.verb == SET || change.verb == ADD_VALUE)
        suits = part_is(change.part, change.count == 1 ? DATA : BUFFER);
    else if (change.verb == APPEND)
        suits = part_is(change.part, BUFFER);
    else if (change.verb == ENABLE)
        suits = part_is(change.part, ENABLEABLE);
    return suits ? SHOAL_OK : SHOAL_ERROR_WRONG_KIND;
}

static shoal_status check_parent(const model *m, int id, int parent) {
    if (!model_alive(m, id) || (parent && !model_alive(m, parent)))
        return SHOAL_ERROR_DEAD_ENTITY;
    if (model_holds(m, id, parent))
        return SHOAL_ERROR_PARENT_CYCLE;
    if (parent && m->all[id].parts[PREFAB].has && !m->all[parent].parts[PREFAB].has)
        return SHOAL_ERROR_PREFAB_PARENT;
    return SHOAL_OK;
}

static shoal_status check_edit(const model *m, int id, edit change) {
    if (change.verb == DESTROY)
        return SHOAL_OK;
    if (change.verb == SET_PARENT)
        return check_parent(m, id, change.value.entity);
    if (model_check_kind(change))
        return model_check_kind(change);
    bool adds = change.verb == ADD || change.verb == ADD_VALUE;
    bool has = id > 0 && m->all[id].parts[change.part].has;
    if (!model_alive(m, id) && (adds || !has))
        return SHOAL_ERROR_DEAD_ENTITY;
    return has || adds || change.verb == REMOVE ? SHOAL_OK : SHOAL_ERROR_MISSING_COMPONENT;
}

/* Dying. */

/* A destroyed entity lasts as long as it has a cleanup component. */
static void settle_destroyed(model *m, creature *c) {
    bool lingers = false;
    for (part which = 0; which < PART_COUNT; which++) {
        c->parts[which].has &= part_is(which, CLEANUP);
        lingers |= c->parts[which].has;
    }
    c->parts[DESTROYED].has = lingers;
    c->moved = true;
    c->life = lingers ? SHOAL_AWAITING_CLEANUP : SHOAL_DEAD;
    m->population -= !lingers;
}

static void destroy_tree(model *m, int root) {
    for (int id = root; model_alive(m, root);) {
        while (m->all[id].first)
            id = m->all[id].first;
        int parent = m->all[id].parent;
        model_move_under(m, id, 0);
        settle_destroyed(m, &m->all[id]);
        id = parent;
    }
}

/* Adding, removing and writing. */

/* The next entity that adding or removing the part reaches. */
static int next_reached(const model *m, int root, int id, part which) {
    return part_is(which, CASCADES) ? model_next_in_tree(m, root, id) : 0;
}

/* A sparse part moves no row, so only filters on sparse parts need see it come or go, and no
 * simulated filter sees a local one. */
static void note_reshaped(creature *c, part which) {
    c->moved |= !part_is(which, SPARSE);
    for (part other = 0; other < PART_COUNT; other++)
        c->parts[other].written |= part_is(other, part_is(which, LOCAL) ? LOCAL : SPARSE);
}

static void add_part(model *m, int root, part which) {
    for (int id = root; id; id = next_reached(m, root, id, which)) {
        holding *held = &m->all[id].parts[which];
        if (held->has)
            continue;
        *held = (holding){.has = true, .first = m->value_count};
        note_reshaped(&m->all[id], which);
        if (part_is(which, DATA) && !part_is(which, BUFFER)) {
            model_push_value(m, (value){PARTS[which].initial, 0});
            held->count = 1;
        }
    }
}

static void remove_part(model *m, int root, part which) {
    for (int id = root; id; id = next_reached(m, root, id, which)) {
        if (m->all[id].parts[which].has)
            note_reshaped(&m->all[id], which);
        m->all[id].parts[which].has = false;
    }
    if (m->all[root].life == SHOAL_AWAITING_CLEANUP)
        settle_destroyed(m, &m->all[root]);
}

static void write_values(model *m, creature *c, edit change) {
    holding *held = &c->parts[change.part];
    if (part_is(change.part, SHARED))
        c->moved |= m->values[held->first].number != change.value.number;
    else
        held->written = true;

    uint32_t first = m->value_count;
    for (uint32_t i = 0; change.verb == APPEND && i < held->count; i++)
        model_push_value(m, m->values[held->first + i]);
    int entity = part_is(change.part, REFERS) && change.value.entity > 0 ? change.value.entity : 0;
    for (size_t i = 0; i < change.count; i++)
        model_push_value(m, (value){change.value.number + (int32_t)i, entity});
    held->first = first;
    held->count = m->value_count - first;
}

static void edit_part(model *m, int id, edit change) {
    holding *held = &m->all[id].parts[change.part];
    if (change.verb == ADD || change.verb == ADD_VALUE) {
        if (part_is(change.part, UPROOTS) && !held->has)
            model_move_under(m, id, 0);
        add_part(m, id, change.part);
    }
    if (change.verb == REMOVE) {
        remove_part(m, id, change.part);
    } else if (change.verb == ENABLE) {
        held->off = !change.count;
        held->written = true;
    } else if (change.verb != ADD) {
        write_values(m, &m->all[id], change);
    }
}

shoal_status model_edit(model *m, int id, edit change) {
    shoal_status status = check_edit(m, id, change);
    if (status)
        return status;
    if (change.verb == DESTROY) {
        destroy_tree(m, id);
    } else if (change.verb == SET_PARENT) {
        model_move_under(m, id, change.value.entity);
        if (m->all[change.value.entity].parts[PREFAB].has)
            add_part(m, id, PREFAB);
    } else {
        edit_part(m, id, change);
    }
    return SHOAL_OK;
}

/* Many at once. */

shoal_status model_edit_many(model *m, int first, size_t count, edit change) {
    for (int id = first; id < first + (int)count; id++)
        if (check_edit(m, id, change))
            return check_edit(m, id, change);
    for (int id = first; id < first + (int)count; id++)
        model_edit(m, id, change);
    return SHOAL_OK;
}

static bool is_hidden(const creature *c, const selector *which) {
    for (part other = 0; other < PART_COUNT; other++) {
        bool hides = part_is(other, HIDES) && c->parts[other].has;
        for (size_t i = 0; hides && i < MOST_DEMANDS; i++)
            hides = !which->demands[i].role || which->demands[i].part != other;
        if (hides)
            return true;
    }
    return false;
}

bool model_selects(const model *m, int id, selector which) {
    const creature *c = &m->all[id];
    bool wants_one = false, has_one = false;
    for (const demand *d = which.demands; d < which.demands + MOST_DEMANDS; d++) {
        bool has = c->parts[d->part].has, is_on = has && !c->parts[d->part].off;
        if ((d->role == REQUIRED && !is_on) || (d->role == IN_ANY_STATE && !has) ||
            (d->role == EXCLUDED && is_on))
            return false;
        wants_one |= d->role == ONE_OF;
        has_one |= d->role == ONE_OF && is_on;
    }
    if (c->life == SHOAL_DEAD || wants_one != has_one || is_hidden(c, &which))
        return false;
    return which.number < 0 ||
           m->values[c->parts[which.demands[0].part].first].number == which.number;
}

shoal_status model_edit_all(model *m, selector which, edit change) {
    if (model_check_kind(change))
        return model_check_kind(change);
    bool *chosen = zeroed((size_t)m->count + 1, sizeof *chosen);
    for (int id = 1; id <= m->count; id++)
        chosen[id] = model_selects(m, id, which);
    for (int id = 1; id <= m->count; id++)
        if (chosen[id])
            model_edit(m, id, change);
    free(chosen);
    return SHOAL_OK;
}
