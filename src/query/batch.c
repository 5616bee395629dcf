/* What a job may ask of its batch and its rows. */
#include "query/changes.h"
#include "query/gather.h"
#include "query/permit.h"

size_t shoal_batch_count(const shoal_batch *batch) {
    return batch->count;
}

size_t shoal_batch_first(const shoal_batch *batch) {
    return batch->first;
}

size_t shoal_batch_index(const shoal_batch *batch) {
    return batch->index;
}

const shoal_entity *shoal_batch_entities(const shoal_batch *batch) {
    if (batch->gathering)
        return batch->gathering->entities;
    if (batch->sweep->changes)
        return batch->sweep->changes->entities + batch->first;
    return batch->chunk ? sh_entities(batch->chunk) + batch->row : NULL;
}

const bool *shoal_batch_mask(const shoal_batch *batch) {
    return batch->mask;
}

void *shoal_batch_data(const shoal_batch *batch) {
    return batch->sweep->data;
}

shoal_time shoal_batch_time(const shoal_batch *batch) {
    return batch->sweep->time;
}

double shoal_batch_tick_fraction(const shoal_batch *batch) {
    return batch->sweep->tick_fraction;
}

const shoal_world *shoal_batch_world(const shoal_batch *batch) {
    return batch->sweep->world;
}

uint32_t shoal_random(shoal_batch *batch) {
    if (!batch->draws)
        batch->draws = sh_hash_word(sh_mix(batch->sweep->seed), batch->index);
    return (uint32_t)(sh_mix(batch->draws += SH_GOLDEN) >> 32);
}

void shoal_seed_random(shoal_batch *batch, shoal_entity entity) {
    batch->draws = sh_hash_word(sh_mix(~batch->sweep->seed), entity.bits);
}

float shoal_random_between(shoal_batch *batch, float low, float high) {
    return low + (high - low) * ((float)(shoal_random(batch) >> 8) * 0x1p-24F);
}

/* The batch's own rows. A parallel for has no terms for these, so it is refused before it could
 * get to its null chunk. */

static SH_ALWAYS_INLINE const sh_column *open_column(shoal_batch *batch, const sh_type *type,
                                                     uint32_t rights) {
    const sh_column *column = sh_find_column(batch->chunk->archetype, type);
    if (column && rights == SHOAL_TERM_WRITE)
        sh_stamp(batch->chunk, column, batch->row, batch->sweep->now);
    return column;
}

static sh_place place_of_row(const shoal_batch *batch, const sh_term *term, size_t row) {
    if (batch->gathering)
        return sh_gathered_place(batch, term, row);
    return (sh_place){batch->chunk, sh_find_column(batch->chunk->archetype, term->type),
                      batch->row + (uint32_t)row};
}

static SH_NOINLINE void *reacting_rows(shoal_batch *batch, const sh_term *term, sh_use access) {
    if (access.form != SH_AS_SWITCH)
        return sh_unconst(sh_changed_array(batch, &batch->sweep->changes->values, term));
    sh_refuse_in_batch(batch, SHOAL_ERROR_WRONG_KIND, term, access.site,
                       "has no switches in a reaction; use shoal_lookup_enabled");
    return sh_stand_in_for(batch, access.declared, batch->count);
}

static SH_ALWAYS_INLINE void *own_rows(shoal_batch *batch, sh_use access) {
    const sh_term *term = sh_permit_term(batch, access);
    if (!term)
        return sh_stand_in_for(batch, access.declared, batch->count);
    if (batch->sweep->changes)
        return reacting_rows(batch, term, access);
    if (batch->gathering)
        return sh_gathered_array(batch, term, access.form == SH_AS_SWITCH,
                                 access.rights == SHOAL_TERM_WRITE);
    const sh_column *column = open_column(batch, term->type, access.rights);
    if (!column)
        return NULL;
    return access.form == SH_AS_SWITCH ? (char *)(sh_switches(batch->chunk, column) + batch->row)
                                       : sh_cell(batch->chunk, column, batch->row);
}

static SH_NOINLINE void *find_plain_rows(shoal_batch *batch, const shoal_type *type,
                                         const char *site, uint32_t rights) {
    return own_rows(batch, (sh_use){type, 0, rights, SH_AS_PLAIN, site});
}

/* Nearly every access is one that its term allows outright. */
static SH_ALWAYS_INLINE void *plain_rows(shoal_batch *batch, const shoal_type *type,
                                         const char *site, uint32_t rights) {
    const sh_term *term = batch->sweep->query.terms;
    for (uint32_t left = batch->sweep->query.count; left; left--, term++)
        if (term->declared == type && (term->column_rights & rights)) {
            const sh_column *column = open_column(batch, term->type, rights);
            return column ? sh_cell(batch->chunk, column, batch->row) : NULL;
        }
    return find_plain_rows(batch, type, site, rights);
}

const void *shoal_read_at(shoal_batch *batch, const shoal_type *type, const char *site) {
    return plain_rows(batch, type, site, SHOAL_TERM_READ);
}

void *shoal_write_at(shoal_batch *batch, const shoal_type *type, const char *site) {
    return plain_rows(batch, type, site, SHOAL_TERM_WRITE);
}

const bool *shoal_read_enabled_at(shoal_batch *batch, const shoal_type *type, const char *site) {
    return own_rows(batch, (sh_use){type, 0, SHOAL_TERM_READ, SH_AS_SWITCH, site});
}

bool *shoal_write_enabled_at(shoal_batch *batch, const shoal_type *type, const char *site) {
    return own_rows(batch, (sh_use){type, 0, SHOAL_TERM_WRITE, SH_AS_SWITCH, site});
}

const void *shoal_read_one_at(shoal_batch *batch, const shoal_type *declared, const char *site) {
    const sh_term *singleton = batch->sweep->query.has_singletons
                                   ? sh_find_term(batch, declared, SHOAL_TERM_SINGLETON)
                                   : NULL;
    sh_use access = {declared, singleton ? SHOAL_TERM_SINGLETON : 0, SHOAL_TERM_READ,
                     SH_AS_ONE_VALUE, site};
    const sh_type *type = sh_permit(batch, access);
    if (type && !singleton && !sh_is_shared(type)) {
        sh_refuse_use(batch, sh_find_term(batch, declared, 0), access);
        type = NULL;
    }
    sh_location location = 0;
    if (!type)
        return sh_stand_in_for(batch, declared, 1);
    if (singleton && !sh_find_singleton(batch->sweep->store, type, &location))
        return sh_needs_singleton(singleton) ? sh_stand_in_for(batch, declared, 1) : NULL;
    if (!singleton && batch->sweep->changes)
        return sh_changed_array(batch, &batch->sweep->changes->values,
                                sh_find_term(batch, declared, 0));
    const sh_chunk *chunk = singleton ? sh_chunk_at(batch->sweep->store, location) : batch->chunk;
    const sh_column *column = sh_find_column(chunk->archetype, type);
    return column ? sh_value_at((sh_place){chunk, column, sh_row(location)}) : NULL;
}

shoal_buffer shoal_batch_buffer_at(shoal_batch *batch, size_t row, const shoal_type *declared,
                                   bool write, const char *site) {
    uint32_t rights = write ? SHOAL_TERM_WRITE : SHOAL_TERM_READ;
    const sh_term *term = sh_permit_term(batch, (sh_use){declared, 0, rights, SH_AS_ITEMS, site});
    const sh_type *type = term ? term->type : NULL;
    if (type && row >= batch->count) {
        sh_problem problem = {SHOAL_ERROR_ARGUMENT, sh_batch_origin(batch, site),
                              .type = type->name};
        sh_report(batch->sweep->store->reporter, problem, "row %zu is past the batch's %zu", row,
                  batch->count);
    }
    if (!type || row >= batch->count)
        return (shoal_buffer){0};
    sh_place place = place_of_row(batch, term, row);
    if (place.column && write)
        sh_stamp(place.chunk, place.column, place.row, batch->sweep->now);
    return sh_view_for(batch, type, declared,
                       place.column ? sh_buffer_at(place.chunk, place.column, place.row) : NULL,
                       write);
}

bool shoal_batch_has_at(shoal_batch *batch, const shoal_type *declared, const char *site) {
    const sh_term *singleton =
        batch->sweep->query.has_singletons && !sh_find_term(batch, declared, 0)
            ? sh_find_term(batch, declared, SHOAL_TERM_SINGLETON)
            : NULL;
    if (singleton)
        return sh_find_singleton(batch->sweep->store, singleton->type, &(sh_location){0}) > 0;
    const sh_term *term = sh_permit_term(batch, (sh_use){declared, 0, 0, SH_AS_ANY, site});
    if (term && batch->sweep->changes)
        return !(term->flags & SH_TERM_ROLES) ||
               sh_changed_array(batch, &batch->sweep->changes->values, term);
    return term && place_of_row(batch, term, 0).column;
}

bool shoal_batch_changed_at(shoal_batch *batch, const shoal_type *declared, const char *site) {
    const sh_term *term =
        sh_permit_term(batch, (sh_use){declared, 0, SHOAL_TERM_READ, SH_AS_ANY, site});
    if (term && batch->sweep->changes)
        return true;
    /* Rows that were not picked lie in one band, so the first answers for all. */
    for (size_t row = 0; term && row < (batch->gathering ? batch->count : 1); row++) {
        sh_place place = place_of_row(batch, term, row);
        if (sh_changed_since(place.chunk, place.column, place.row, batch->sweep->since))
            return true;
    }
    return false;
}

const void *shoal_read_old_at(shoal_batch *batch, const shoal_type *type, const char *site) {
    const sh_term *term =
        sh_permit_term(batch, (sh_use){type, 0, SHOAL_TERM_READ, SH_AS_ONE_VALUE, site});
    if (term && batch->sweep->changes)
        return sh_changed_array(batch, &batch->sweep->changes->old, term);
    if (term)
        sh_refuse_in_batch(batch, SHOAL_ERROR_WRONG_KIND, term, site,
                           "has old values only in a reaction");
    return sh_stand_in_for(batch, type, batch->count);
}
