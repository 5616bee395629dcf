#include "model/survey.h"

/* What a job found in the row of one entity. */
typedef struct sighting {
    uint32_t times;
    const char *fault;
} sighting;

typedef struct census {
    const model *model;
    selector which;
    part looked_up;
    int *ids;            /* By slot. */
    sighting *sightings; /* By slot, so that no two batches write the same one. */
} census;

static bool has_one_value(part which) {
    return part_is(which, DATA) && !part_is(which, BUFFER);
}

static bool is_value_of(const model *m, const holding *held, cell real) {
    value expected = m->values[held->first];
    return real.number == expected.number &&
           shoal_same(real.entity, m->all[expected.entity].handle);
}

static const char *term_mismatch(shoal_batch *batch, size_t row, const creature *c, part which) {
    const census *taken = shoal_batch_data(batch);
    const shoal_type *type = type_of(which);
    const holding *held = &c->parts[which];
    if (shoal_batch_has_at(batch, type, NULL) != held->has)
        return "a batch's components differ";
    if (!held->has)
        return NULL;
    if (part_is(which, ENABLEABLE) && shoal_read_enabled_at(batch, type, NULL)[row] == held->off)
        return "a batch's switch differs";
    if (!has_one_value(which))
        return NULL;
    cell real = part_is(which, SHARED) ? load_cell(which, shoal_read_one_at(batch, type, NULL), 0)
                                       : load_cell(which, shoal_read_at(batch, type, NULL), row);
    return is_value_of(taken->model, held, real) ? NULL : "a batch's value differs";
}

static const char *lookup_mismatch(shoal_batch *batch, const creature *c) {
    const census *taken = shoal_batch_data(batch);
    part which = taken->looked_up;
    const holding *held = &c->parts[which];
    if (shoal_lookup_enabled_at(batch, c->handle, type_of(which), NULL) !=
        (held->has && !held->off))
        return "a lookup's switch differs";
    if (!has_one_value(which))
        return NULL;
    const void *real = shoal_lookup_at(batch, c->handle, type_of(which), NULL);
    bool alike =
        real ? held->has && is_value_of(taken->model, held, load_cell(which, real, 0)) : !held->has;
    return alike ? NULL : "a lookup's value differs";
}

static void sight_rows(shoal_batch *batch) {
    const census *taken = shoal_batch_data(batch);
    for (size_t row = 0; row < shoal_batch_count(batch); row++) {
        uint32_t slot = (uint32_t)shoal_batch_entities(batch)[row].bits;
        const creature *c = &taken->model->all[taken->ids[slot]];
        sighting *seen = &taken->sightings[slot];
        seen->times++;
        seen->fault = lookup_mismatch(batch, c);
        for (size_t i = 0; i < MOST_DEMANDS && !seen->fault; i++) {
            demand term = taken->which.demands[i];
            if (term.role && term.role != EXCLUDED)
                seen->fault = term_mismatch(batch, row, c, term.part);
        }
    }
}

static void take_census(pair *p, census *taken) {
    shoal_job_desc job = {.run = sight_rows, .query = real_query(&taken->which), .data = taken};
    job.batch_size = roll(p->dice, 2) ? 0 : 4;
    shoal_term *term = job.query.terms;
    for (; term->type; term++)
        term->flags |= term->flags & SHOAL_TERM_NONE ? 0 : SHOAL_TERM_READ;
    *term = (shoal_term){type_of(taken->looked_up), SHOAL_TERM_LOOKUP | SHOAL_TERM_READ, NULL};
    if (roll(p->dice, 2))
        shoal_each(p->world, &job);
    else
        shoal_wait(p->world, shoal_schedule(p->world, &job));
}

static const char *census_mismatch(pair *p, const census *taken) {
    size_t count = 0;
    for (int id = 1; id <= p->model.count; id++) {
        const creature *c = &p->model.all[id];
        if (c->life == SHOAL_DEAD)
            continue;
        sighting seen = taken->sightings[(uint32_t)c->handle.bits];
        if (seen.times != model_selects(&p->model, id, taken->which))
            return "a job's rows differ";
        if (seen.fault)
            return seen.fault;
        count += seen.times;
    }
    shoal_query query = real_query(&taken->which);
    return shoal_count(p->world, &query) == count ? NULL : "a query's count differs";
}

const char *survey(pair *p) {
    /* The world never has more slots than the model has had entities. */
    size_t slots = (size_t)p->model.count + 1;
    census taken = {.model = &p->model};
    taken.which = choose_selector(p, choose_part(p, roll(p->dice, 2) ? SPARSE : 0));
    taken.looked_up = choose_part(p, 0);
    taken.ids = zeroed(slots, sizeof(int));
    taken.sightings = zeroed(slots, sizeof(sighting));
    for (int id = 1; id <= p->model.count; id++)
        if (p->model.all[id].life != SHOAL_DEAD)
            taken.ids[(uint32_t)p->model.all[id].handle.bits] = id;
    take_census(p, &taken);
    const char *fault = census_mismatch(p, &taken);
    free(taken.ids);
    free(taken.sightings);
    return fault;
}
