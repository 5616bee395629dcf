/* What a job may ask about entities other than its rows. */
#include "query/permit.h"
#include "store/index.h"

shoal_entities shoal_lookup_sources_at(shoal_batch *batch, shoal_entity target,
                                       const shoal_type *type, const char *site) {
    const sh_term *term = sh_find_term(batch, type, SHOAL_TERM_LOOKUP);
    if (SH_LIKELY(term && (term->flags & SHOAL_TERM_SOURCES)))
        return sh_holders_of(&term->type->index->holders, target.bits);
    const char *name = type && type->name ? type->name : "null";
    sh_report(batch->sweep->store->reporter,
              (sh_problem){SHOAL_ERROR_UNDECLARED, sh_batch_origin(batch, site),
                           .type = term ? term->type->name : NULL},
              "the job asks for the sources of %.127s; add SHOAL_SOURCES to its query", name);
    return (shoal_entities){0};
}

typedef struct found_cell {
    const sh_type *type;     /* Null if refused. */
    const sh_column *column; /* Null if dead or absent. */
    const sh_chunk *chunk;
    uint32_t row;
} found_cell;

static SH_COLD void refuse_placeholder(shoal_batch *batch, shoal_entity entity, const sh_type *type,
                                       const char *site) {
    sh_problem problem = {SHOAL_ERROR_PLACEHOLDER, sh_batch_origin(batch, site), entity, type->name,
                          1};
    sh_report(batch->sweep->store->reporter, problem,
              "looked up %s on a placeholder, which is no entity before playback", type->name);
}

static SH_ALWAYS_INLINE found_cell look_up(shoal_batch *batch, shoal_entity entity,
                                           const shoal_type *declared, uint32_t rights,
                                           sh_form form, const char *site) {
    const sh_store *store = batch->sweep->store;
    found_cell found = {
        .type = sh_permit(batch, (sh_use){declared, SHOAL_TERM_LOOKUP, rights, form, site})};
    sh_location location = sh_locate(store, entity);
    if (!found.type)
        return found;
    if (location == SH_NOWHERE) {
        if (sh_is_placeholder(entity))
            refuse_placeholder(batch, entity, found.type, site);
        return found;
    }
    sh_place place = sh_place_of(store, entity, location, found.type);
    found = (found_cell){found.type, place.column, place.chunk, place.row};
    if (found.column && rights == SHOAL_TERM_WRITE)
        sh_stamp(found.chunk, found.column, found.row, batch->sweep->now);
    return found;
}

static SH_NOINLINE const void *look_up_carefully(shoal_batch *batch, shoal_entity entity,
                                                 const shoal_type *type, const char *site) {
    found_cell found = look_up(batch, entity, type, SHOAL_TERM_READ, SH_AS_ONE_VALUE, site);
    if (!found.column)
        return found.type ? NULL : sh_stand_in_for(batch, type, 1);
    if (sh_is_plain(found.type) && !sh_is_sparse(found.type))
        batch->last_lookup = (sh_last_lookup){type, found.type};
    return sh_value_at((sh_place){found.chunk, found.column, found.row});
}

/* Nearly every lookup is of the same type as the batch's last, which has passed the checks. */
const void *shoal_lookup_at(shoal_batch *batch, shoal_entity entity, const shoal_type *type,
                            const char *site) {
    const sh_store *store = batch->sweep->store;
    sh_location location = sh_locate(store, entity);
    if (SH_UNLIKELY(!batch->last_lookup.type || batch->last_lookup.declared != type ||
                    location == SH_NOWHERE))
        return look_up_carefully(batch, entity, type, site);
    const sh_chunk *chunk = sh_chunk_at(store, location);
    const sh_column *column = sh_find_column(chunk->archetype, batch->last_lookup.type);
    return column ? sh_cell(chunk, column, sh_row(location)) : NULL;
}

void *shoal_lookup_write_at(shoal_batch *batch, shoal_entity entity, const shoal_type *type,
                            const char *site) {
    found_cell found = look_up(batch, entity, type, SHOAL_TERM_WRITE, SH_AS_PLAIN, site);
    if (!found.column)
        return found.type ? NULL : sh_stand_in_for(batch, type, 1);
    return sh_value_at((sh_place){found.chunk, found.column, found.row});
}

shoal_buffer shoal_lookup_buffer_at(shoal_batch *batch, shoal_entity entity, const shoal_type *type,
                                    const char *site) {
    const sh_term *term = sh_find_term(batch, type, SHOAL_TERM_LOOKUP);
    bool write = term && (term->flags & SHOAL_TERM_WRITE);
    found_cell found =
        look_up(batch, entity, type, write ? SHOAL_TERM_WRITE : SHOAL_TERM_READ, SH_AS_ITEMS, site);
    if (!found.type)
        return (shoal_buffer){0};
    return sh_view_for(batch, found.type, type,
                       found.column ? sh_buffer_at(found.chunk, found.column, found.row) : NULL,
                       write);
}

bool shoal_lookup_enabled_at(shoal_batch *batch, shoal_entity entity, const shoal_type *type,
                             const char *site) {
    found_cell found = look_up(batch, entity, type, SHOAL_TERM_READ, SH_AS_ANY, site);
    return found.column && sh_is_switched_on(found.chunk, found.column, found.row);
}

bool shoal_lookup_enable_at(shoal_batch *batch, shoal_entity entity, const shoal_type *type,
                            bool on, const char *site) {
    found_cell found = look_up(batch, entity, type, SHOAL_TERM_WRITE, SH_AS_SWITCH, site);
    if (found.column)
        sh_switches(found.chunk, found.column)[found.row] = on;
    return found.column != NULL;
}

bool shoal_lookup_changed_at(shoal_batch *batch, shoal_entity entity, const shoal_type *type,
                             const char *site) {
    found_cell found = look_up(batch, entity, type, SHOAL_TERM_READ, SH_AS_ANY, site);
    return found.chunk &&
           sh_changed_since(found.chunk, found.column, found.row, batch->sweep->since);
}
