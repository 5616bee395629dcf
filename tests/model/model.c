/* The model's entities and their trees: making, cloning and merging them. */
#include "model/model.h"

#include <string.h>

model model_empty(uint64_t limit) {
    return (model){.all = zeroed(1, sizeof(creature)),
                   .values = zeroed(1, sizeof(value)),
                   .capacity = 1,
                   .limit = limit};
}

void model_free(model *m) {
    free(m->all);
    free(m->values);
}

void model_copy(model *to, const model *from) {
    model_free(to);
    *to = *from;
    to->capacity = (size_t)from->count + 1;
    to->value_capacity = from->value_count;
    to->all = zeroed(to->capacity, sizeof(creature));
    to->values = zeroed(to->value_capacity, sizeof(value));
    memcpy(to->all, from->all, to->capacity * sizeof(creature));
    memcpy(to->values, from->values, to->value_capacity * sizeof(value));
}

void model_push_value(model *m, value item) {
    m->values = with_room(m->values, &m->value_capacity, m->value_count, sizeof(value));
    m->values[m->value_count++] = item;
}

long model_count_parts(const model *m, uint32_t traits) {
    long count = 0;
    for (part which = 0; which < PART_COUNT; which++)
        for (int id = 1; part_is(which, traits) && id <= m->count; id++)
            count += model_alive(m, id) && m->all[id].parts[which].has;
    return count;
}

/* Going back. */

static bool is_in_both(const model *a, const model *b, int id) {
    return id <= a->count && id <= b->count && a->all[id].birth == b->all[id].birth;
}

/* To a local system, a restore changes everything. */
static holding carry_holding(model *m, const model *present, holding held) {
    held.written = true;
    if (!held.has || !held.count)
        return held;
    value item = present->values[held.first];
    if (item.entity && !is_in_both(m, present, item.entity))
        item.entity = NOBODY;
    held.first = m->value_count;
    model_push_value(m, item);
    return held;
}

uint64_t model_restore(model *m, const model *past) {
    model present = *m;
    *m = (model){0};
    model_copy(m, past);
    m->births = present.births;
    uint64_t namesakes = 0;
    for (int id = 1; id <= m->count; id++) {
        bool on_both_sides = model_alive(m, id) && id <= present.count && model_alive(&present, id);
        bool is_same = on_both_sides && is_in_both(m, &present, id);
        bool had_local = false;
        for (part which = 0; which < PART_COUNT; which++) {
            if (!part_is(which, LOCAL))
                continue;
            holding held = on_both_sides ? present.all[id].parts[which] : (holding){0};
            had_local |= held.has;
            m->all[id].parts[which] = is_same ? carry_holding(m, &present, held) : (holding){0};
        }
        namesakes += had_local && !is_same && shoal_same(m->all[id].handle, present.all[id].handle);
    }
    model_free(&present);
    return namesakes;
}

void model_load(model *m, const model *past) {
    uint64_t births = m->births;
    model_copy(m, past);
    m->births = births;
    for (int id = 1; id <= m->count; id++) {
        m->all[id].birth = ++m->births;
        for (part which = 0; which < PART_COUNT; which++)
            m->all[id].parts[which].has &= !part_is(which, LOCAL);
    }
}

/* Trees. */

bool model_alive(const model *m, int id) {
    return id > 0 && m->all[id].life == SHOAL_ALIVE;
}

bool model_holds(const model *m, int root, int id) {
    while (id > 0 && id != root)
        id = m->all[id].parent;
    return id == root;
}

int model_next_in_tree(const model *m, int root, int id) {
    if (m->all[id].first)
        return m->all[id].first;
    while (id != root && !m->all[id].next)
        id = m->all[id].parent;
    return id == root ? 0 : m->all[id].next;
}

void model_move_under(model *m, int id, int parent) {
    creature *c = &m->all[id];
    if (c->parent) {
        *(c->previous ? &m->all[c->previous].next : &m->all[c->parent].first) = c->next;
        *(c->next ? &m->all[c->next].previous : &m->all[c->parent].last) = c->previous;
    }
    c->moved |= !parent != !c->parent;
    c->parts[PARENT].has = parent != 0;
    c->parts[PARENT].written |= parent != c->parent;
    c->parent = parent;
    c->next = 0;
    c->previous = m->all[parent].last;
    if (parent) {
        *(c->previous ? &m->all[c->previous].next : &m->all[parent].first) = id;
        m->all[parent].last = id;
    }
}

/* Spawning. */

bool model_has_room(const model *m, int source, size_t count) {
    uint64_t each = source ? 0 : 1;
    for (int id = source; id; id = model_next_in_tree(m, source, id))
        each++;
    return m->population + each * count <= m->limit;
}

int model_create(model *m) {
    m->count++;
    m->population++;
    m->all = with_room(m->all, &m->capacity, (size_t)m->count, sizeof(creature));
    m->births++;
    m->all[m->count] = (creature){.life = SHOAL_ALIVE, .birth = m->births, .moved = true};
    return m->count;
}

/* References into the source's tree point into the clone. */
static holding clone_holding(model *m, int source, holding original) {
    holding clone = original;
    clone.first = m->value_count;
    for (uint32_t i = 0; i < original.count; i++) {
        value item = m->values[original.first + i];
        if (model_holds(m, source, item.entity))
            item.entity = m->all[item.entity].copy;
        model_push_value(m, item);
    }
    return clone;
}

int model_instantiate(model *m, int source) {
    for (int id = source; id; id = model_next_in_tree(m, source, id)) {
        int copy = model_create(m);
        m->all[id].copy = copy;
    }
    for (int id = source; id; id = model_next_in_tree(m, source, id)) {
        const creature *original = &m->all[id];
        for (part which = 0; which < PART_COUNT; which++) {
            holding held = original->parts[which];
            if (held.has && !part_is(which, UNCLONED))
                m->all[original->copy].parts[which] =
                    part_is(which, REFERS) ? clone_holding(m, source, held) : held;
        }
        if (id != source)
            model_move_under(m, original->copy, m->all[original->parent].copy);
    }
    return m->all[source].copy;
}

/* Merging. */

/* References to the dead become null. */
static int heir_of(const model *from, int id, int offset) {
    return from->all[id].life == SHOAL_DEAD ? 0 : id + offset;
}

shoal_status model_merge(model *m, const model *from) {
    if (!model_has_room(m, 0, from->population))
        return SHOAL_ERROR_LIMIT;
    int offset = m->count;
    uint32_t value_offset = m->value_count;
    for (const value *item = from->values; item < from->values + from->value_count; item++)
        model_push_value(m, (value){item->number, heir_of(from, item->entity, offset)});
    for (int id = 1; id <= from->count; id++) {
        int made = model_create(m);
        creature *heir = &m->all[made];
        *heir = from->all[id];
        heir->handle = shoal_no_entity();
        heir->birth = m->births;
        heir->moved = true;
        int *links[] = {&heir->parent, &heir->first, &heir->last, &heir->next, &heir->previous};
        for (size_t i = 0; i < sizeof links / sizeof *links; i++)
            *links[i] = heir_of(from, *links[i], offset);
        for (part which = 0; which < PART_COUNT; which++)
            heir->parts[which].first += value_offset;
        m->population -= heir->life == SHOAL_DEAD;
    }
    return SHOAL_OK;
}
