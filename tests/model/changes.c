#include "model/changes.h"

#include <stdio.h>

static void note_passed(shoal_batch *batch) {
    watcher *w = shoal_batch_data(batch);
    size_t count = shoal_batch_count(batch);
    w->passed = with_room(w->passed, &w->capacity, w->count + count, sizeof(shoal_entity));
    for (size_t i = 0; i < count; i++)
        w->passed[w->count++] = shoal_batch_entities(batch)[i];
}

/* It matches every entity that has the part, be that hidden or switched off. */
static shoal_query filter_on(part which) {
    shoal_query query = {{{type_of(which), SHOAL_TERM_CHANGED | SHOAL_TERM_READ, NULL}}};
    if (part_is(which, ENABLEABLE))
        query.terms[0].flags |= SHOAL_TERM_ANY_STATE;
    size_t count = 1;
    for (part other = 0; other < PART_COUNT; other++)
        if (part_is(other, HIDES) && other != which)
            query.terms[count++] = (shoal_term){type_of(other), SHOAL_TERM_OPTIONAL, NULL};
    return query;
}

void add_watchers(watchers *all, shoal_world *world) {
    for (part which = 0; which < PART_COUNT; which++) {
        char name[SHOAL_MAX_NAME];
        snprintf(name, sizeof name, "Watch %s", type_of(which)->name);
        shoal_system_add(world, &(shoal_system_desc){.name = name,
                                                     .group = SHOAL_PRESENTATION,
                                                     .query = filter_on(which),
                                                     .job = note_passed,
                                                     .serial = true,
                                                     .local = part_is(which, LOCAL),
                                                     .user = &all->of[which]});
    }
}

void free_watchers(watchers *all) {
    for (part which = 0; which < PART_COUNT; which++)
        free(all->of[which].passed);
}

void clear_watchers(watchers *all) {
    for (part which = 0; which < PART_COUNT; which++)
        all->of[which].count = 0;
}

size_t count_passed(const watchers *all) {
    size_t count = 0;
    for (part which = 0; which < PART_COUNT; which++)
        count += all->of[which].count;
    return count;
}

void absorb_passed(const watchers *all, uint64_t *digest) {
    for (part which = 0; which < PART_COUNT; which++)
        for (size_t i = 0; i < all->of[which].count; i++)
            absorb(digest, all->of[which].passed[i].bits + which);
}

const char *missed_change(const watchers *all, model *m) {
    /* The world never has more slots than the model has had entities. */
    bool(*passed)[PART_COUNT] = zeroed((size_t)m->count + 1, sizeof *passed);
    for (part which = 0; which < PART_COUNT; which++)
        for (size_t i = 0; i < all->of[which].count; i++)
            passed[(uint32_t)all->of[which].passed[i].bits][which] = true;

    const char *fault = NULL;
    for (creature *c = m->all + 1; c <= m->all + m->count; c++) {
        if (c->life == SHOAL_DEAD)
            continue;
        for (part which = 0; which < PART_COUNT; which++) {
            holding *held = &c->parts[which];
            bool missed = held->has && !passed[(uint32_t)c->handle.bits][which];
            if (missed && c->moved)
                fault = "a change filter missed an entity that was made or moved";
            else if (missed && held->written)
                fault = "a change filter missed a write";
            held->written = false;
        }
        c->moved = false;
    }
    free(passed);
    return fault;
}
