/* What a job may ask of its batch. Every access is checked against the job's terms. */
#include "query/changes.h"
#include "query/gather.h"
#include "query/mail.h"
#include "store/declaration.h"
#include "store/index.h"
#include "store/view.h"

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

const shoal_world *shoal_batch_world(const shoal_batch *batch) {
    return batch->sweep->world;
}

uint32_t shoal_random(shoal_batch *batch) {
    if (!batch->draws)
        batch->draws = sh_hash_word(sh_mix(batch->sweep->seed), batch->index);
    return (uint32_t)(sh_mix(batch->draws += SH_GOLDEN) >> 32);
}

float shoal_random_between(shoal_batch *batch, float low, float high) {
    return low + (high - low) * ((float)(shoal_random(batch) >> 8) * 0x1p-24F);
}

/* Checking. */

/* What an access needs its component to be. */
typedef enum access_form { ANY_FORM, PLAIN, ONE_VALUE, ITEMS, SWITCH, EVENT } access_form;

typedef struct batch_access {
    const shoal_type *declared;
    uint32_t place;  /* Zero for the batch's own rows, or a bit of SH_TERM_ELSEWHERE. */
    uint32_t rights; /* SHOAL_TERM_READ or _WRITE, or zero. */
    access_form form;
    const char *site;
} batch_access;

static SH_NOINLINE const sh_term *find_term_by_name(shoal_batch *batch, const shoal_type *declared,
                                                    uint32_t place) {
    const sh_query *query = &batch->sweep->query;
    for (uint32_t i = 0; i < query->count; i++)
        if ((batch->aliased >> i & 1) && batch->aliases[i] == declared &&
            (query->terms[i].flags & SH_TERM_ELSEWHERE) == place)
            return &query->terms[i];
    for (uint32_t i = 0; i < query->count; i++)
        if ((query->terms[i].flags & SH_TERM_ELSEWHERE) == place &&
            sh_declares(declared, query->terms[i].type)) {
            batch->aliased |= 1U << i;
            batch->aliases[i] = declared;
            return &query->terms[i];
        }
    return NULL;
}

static SH_ALWAYS_INLINE const sh_term *find_term(shoal_batch *batch, const shoal_type *declared,
                                                 uint32_t place) {
    const sh_query *query = &batch->sweep->query;
    for (const sh_term *term = query->terms; term != query->terms + query->count; term++)
        if (term->declared == declared && (term->flags & SH_TERM_ELSEWHERE) == place)
            return term;
    return find_term_by_name(batch, declared, place);
}

static SH_ALWAYS_INLINE bool has_form(const sh_type *type, access_form form) {
    switch (form) {
    case PLAIN:
        return sh_is_plain(type);
    case ONE_VALUE:
        return sh_has_one_value(type);
    case ITEMS:
        return sh_is_buffer(type);
    case SWITCH:
        return sh_is_enableable(type);
    case EVENT:
        return sh_is_event(type);
    default:
        return true;
    }
}

static SH_COLD void refuse_access(shoal_batch *batch, const sh_term *term, batch_access access) {
    const char *name = access.declared && access.declared->name ? access.declared->name : "null";
    sh_reporter *reporter = batch->sweep->store->reporter;
    sh_problem problem = {SHOAL_ERROR_UNDECLARED, sh_batch_origin(batch, access.site),
                          .type = term ? term->type->name : name};
    bool writes = access.rights == SHOAL_TERM_WRITE;
    const char *cure = access.form == EVENT ? (writes ? "SHOAL_EMITS" : "SHOAL_RECEIVES")
                       : access.place       ? (writes ? "SHOAL_LOOKUP_WRITE" : "SHOAL_LOOKUP")
                       : access.form == ONE_VALUE
                           ? "SHOAL_SINGLETON, or SHOAL_READ if it is shared,"
                           : (writes ? "SHOAL_WRITE" : "SHOAL_READ or SHOAL_OPTIONAL");
    if (term && (term->flags & access.rights) == access.rights) {
        problem.code = SHOAL_ERROR_WRONG_KIND;
        const sh_kind *kind = term->type->kind;
        if (access.form == SWITCH)
            sh_report(reporter, problem, "%s has no switches; declare it SHOAL_ENABLEABLE", name);
        else
            sh_report(reporter, problem, "%s is %s; use %s", name, kind->noun, kind->use_in_jobs);
    } else if (term && (term->flags & SHOAL_TERM_READ)) {
        problem.code = SHOAL_ERROR_READ_ONLY;
        sh_report(reporter, problem, "the job writes %s, which it declared read-only; use %s", name,
                  cure);
    } else {
        sh_report(reporter, problem,
                  "the job uses %.127s without declaring it; add %s to its query", name, cure);
    }
}

/* Null, and reported, if the access is refused. */
static SH_ALWAYS_INLINE const sh_term *permit_term(shoal_batch *batch, batch_access access) {
    const sh_term *term = find_term(batch, access.declared, access.place);
    if (SH_LIKELY(term && (term->flags & access.rights) == access.rights &&
                  has_form(term->type, access.form)))
        return term;
    refuse_access(batch, term, access);
    return NULL;
}

static SH_ALWAYS_INLINE const sh_type *permit(shoal_batch *batch, batch_access access) {
    const sh_term *term = permit_term(batch, access);
    return term ? term->type : NULL;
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

static SH_COLD void refuse_in_batch(shoal_batch *batch, shoal_status code, const sh_term *term,
                                    const char *site, const char *why) {
    sh_report(batch->sweep->store->reporter,
              (sh_problem){code, sh_batch_origin(batch, site), .type = term->type->name}, "%s %s",
              term->type->name, why);
}

static SH_NOINLINE void *reacting_rows(shoal_batch *batch, const sh_term *term,
                                       batch_access access) {
    if (access.form != SWITCH)
        return sh_unconst(sh_changed_array(batch, &batch->sweep->changes->values, term));
    refuse_in_batch(batch, SHOAL_ERROR_WRONG_KIND, term, access.site,
                    "has no switches in a reaction; use shoal_lookup_enabled");
    return sh_stand_in_for(batch, access.declared, batch->count);
}

static SH_ALWAYS_INLINE void *own_rows(shoal_batch *batch, batch_access access) {
    const sh_term *term = permit_term(batch, access);
    if (!term)
        return sh_stand_in_for(batch, access.declared, batch->count);
    if (batch->sweep->changes)
        return reacting_rows(batch, term, access);
    if (batch->gathering)
        return sh_gathered_array(batch, term, access.form == SWITCH,
                                 access.rights == SHOAL_TERM_WRITE);
    const sh_column *column = open_column(batch, term->type, access.rights);
    if (!column)
        return NULL;
    return access.form == SWITCH ? (char *)(sh_switches(batch->chunk, column) + batch->row)
                                 : sh_cell(batch->chunk, column, batch->row);
}

static SH_NOINLINE void *find_plain_rows(shoal_batch *batch, const shoal_type *type,
                                         const char *site, uint32_t rights) {
    return own_rows(batch, (batch_access){type, 0, rights, PLAIN, site});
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
    return own_rows(batch, (batch_access){type, 0, SHOAL_TERM_READ, SWITCH, site});
}

bool *shoal_write_enabled_at(shoal_batch *batch, const shoal_type *type, const char *site) {
    return own_rows(batch, (batch_access){type, 0, SHOAL_TERM_WRITE, SWITCH, site});
}

const void *shoal_read_one_at(shoal_batch *batch, const shoal_type *declared, const char *site) {
    const sh_term *singleton = batch->sweep->query.has_singletons
                                   ? find_term(batch, declared, SHOAL_TERM_SINGLETON)
                                   : NULL;
    batch_access access = {declared, singleton ? SHOAL_TERM_SINGLETON : 0, SHOAL_TERM_READ,
                           ONE_VALUE, site};
    const sh_type *type = permit(batch, access);
    if (type && !singleton && !sh_is_shared(type)) {
        refuse_access(batch, find_term(batch, declared, 0), access);
        type = NULL;
    }
    sh_location location = 0;
    if (!type || (singleton && !sh_find_singleton(batch->sweep->store, type, &location)))
        return sh_stand_in_for(batch, declared, 1);
    if (!singleton && batch->sweep->changes)
        return sh_changed_array(batch, &batch->sweep->changes->values,
                                find_term(batch, declared, 0));
    const sh_chunk *chunk = singleton ? sh_chunk_at(batch->sweep->store, location) : batch->chunk;
    const sh_column *column = sh_find_column(chunk->archetype, type);
    return column ? sh_value_at((sh_place){chunk, column, sh_row(location)}) : NULL;
}

static shoal_buffer view_for(shoal_batch *batch, const sh_type *type, const shoal_type *declared,
                             sh_buffer *buffer, bool writable) {
    sh_origin origin = sh_batch_origin(batch, NULL);
    return sh_make_view((sh_view){batch->sweep->store, buffer, type, declared, origin.system,
                                  origin.order, 0, writable});
}

shoal_buffer shoal_batch_buffer_at(shoal_batch *batch, size_t row, const shoal_type *declared,
                                   bool write, const char *site) {
    uint32_t rights = write ? SHOAL_TERM_WRITE : SHOAL_TERM_READ;
    const sh_term *term = permit_term(batch, (batch_access){declared, 0, rights, ITEMS, site});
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
    return view_for(batch, type, declared,
                    place.column ? sh_buffer_at(place.chunk, place.column, place.row) : NULL,
                    write);
}

bool shoal_batch_has_at(shoal_batch *batch, const shoal_type *declared, const char *site) {
    const sh_term *term = permit_term(batch, (batch_access){declared, 0, 0, ANY_FORM, site});
    if (term && batch->sweep->changes)
        return !(term->flags & SH_TERM_ROLES) ||
               sh_changed_array(batch, &batch->sweep->changes->values, term);
    return term && place_of_row(batch, term, 0).column;
}

bool shoal_batch_changed_at(shoal_batch *batch, const shoal_type *declared, const char *site) {
    const sh_term *term =
        permit_term(batch, (batch_access){declared, 0, SHOAL_TERM_READ, ANY_FORM, site});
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
        permit_term(batch, (batch_access){type, 0, SHOAL_TERM_READ, ONE_VALUE, site});
    if (term && batch->sweep->changes)
        return sh_changed_array(batch, &batch->sweep->changes->old, term);
    if (term)
        refuse_in_batch(batch, SHOAL_ERROR_WRONG_KIND, term, site,
                        "has old values only in a reaction");
    return sh_stand_in_for(batch, type, batch->count);
}

/* Events. */

void shoal_batch_emit_at(shoal_batch *batch, const shoal_type *type, const void *value,
                         const char *site) {
    const sh_term *term =
        permit_term(batch, (batch_access){type, SHOAL_TERM_LOOKUP, SHOAL_TERM_WRITE, EVENT, site});
    if (!term)
        return;
    size_t size = term->type->size;
    if (SH_UNLIKELY(size && !value)) {
        refuse_in_batch(batch, SHOAL_ERROR_ARGUMENT, term, site, "was emitted with a null value");
        return;
    }
    sh_outbox *outbox =
        &batch->sweep->mail[term - batch->sweep->query.terms].outboxes[batch->index];
    if (SH_UNLIKELY((size_t)(outbox->end - outbox->next) < sh_mailed_size(term->type)) &&
        !sh_extend_outbox(batch, outbox, term->type, site))
        return;
    char *room = outbox->next;
    outbox->next += sh_mailed_size(term->type);
    sh_copy(room, value, size);
}

shoal_events shoal_batch_events_at(shoal_batch *batch, const shoal_type *type, const char *site) {
    const sh_sweep *sweep = batch->sweep;
    const sh_term *term =
        permit_term(batch, (batch_access){type, SHOAL_TERM_LOOKUP, SHOAL_TERM_READ, EVENT, site});
    if (!term)
        return (shoal_events){.items = sh_stand_in_for(batch, type, batch->count)};
    sh_inbox inbox = sweep->mail[term - sweep->query.terms].inbox;
    if (!inbox.log) {
        refuse_in_batch(batch, SHOAL_ERROR_UNDECLARED, term, site,
                        "is not received here; add SHOAL_RECEIVES to the system's own query");
        return (shoal_events){.items = sh_stand_in_for(batch, type, batch->count)};
    }
    if (sweep->over_events && term == sh_first_received(&sweep->query)) {
        inbox.first += batch->first;
        inbox.end = inbox.first + batch->count;
        inbox.lost = batch->first ? 0 : inbox.lost;
    }
    return sh_open_inbox(inbox);
}

/* Other entities. */

shoal_entities shoal_lookup_sources_at(shoal_batch *batch, shoal_entity target,
                                       const shoal_type *type, const char *site) {
    const sh_term *term = find_term(batch, type, SHOAL_TERM_LOOKUP);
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
                                           access_form form, const char *site) {
    const sh_store *store = batch->sweep->store;
    found_cell found = {
        .type = permit(batch, (batch_access){declared, SHOAL_TERM_LOOKUP, rights, form, site})};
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

const void *shoal_lookup_at(shoal_batch *batch, shoal_entity entity, const shoal_type *type,
                            const char *site) {
    found_cell found = look_up(batch, entity, type, SHOAL_TERM_READ, ONE_VALUE, site);
    if (!found.column)
        return found.type ? NULL : sh_stand_in_for(batch, type, 1);
    return sh_value_at((sh_place){found.chunk, found.column, found.row});
}

void *shoal_lookup_write_at(shoal_batch *batch, shoal_entity entity, const shoal_type *type,
                            const char *site) {
    found_cell found = look_up(batch, entity, type, SHOAL_TERM_WRITE, PLAIN, site);
    if (!found.column)
        return found.type ? NULL : sh_stand_in_for(batch, type, 1);
    return sh_value_at((sh_place){found.chunk, found.column, found.row});
}

shoal_buffer shoal_lookup_buffer_at(shoal_batch *batch, shoal_entity entity, const shoal_type *type,
                                    const char *site) {
    const sh_term *term = find_term(batch, type, SHOAL_TERM_LOOKUP);
    bool write = term && (term->flags & SHOAL_TERM_WRITE);
    found_cell found =
        look_up(batch, entity, type, write ? SHOAL_TERM_WRITE : SHOAL_TERM_READ, ITEMS, site);
    if (!found.type)
        return (shoal_buffer){0};
    return view_for(batch, found.type, type,
                    found.column ? sh_buffer_at(found.chunk, found.column, found.row) : NULL,
                    write);
}

bool shoal_lookup_enabled_at(shoal_batch *batch, shoal_entity entity, const shoal_type *type,
                             const char *site) {
    found_cell found = look_up(batch, entity, type, SHOAL_TERM_READ, ANY_FORM, site);
    return found.column && sh_is_switched_on(found.chunk, found.column, found.row);
}

bool shoal_lookup_enable_at(shoal_batch *batch, shoal_entity entity, const shoal_type *type,
                            bool on, const char *site) {
    found_cell found = look_up(batch, entity, type, SHOAL_TERM_WRITE, SWITCH, site);
    if (found.column)
        sh_switches(found.chunk, found.column)[found.row] = on;
    return found.column != NULL;
}

bool shoal_lookup_changed_at(shoal_batch *batch, shoal_entity entity, const shoal_type *type,
                             const char *site) {
    found_cell found = look_up(batch, entity, type, SHOAL_TERM_READ, ANY_FORM, site);
    return found.chunk &&
           sh_changed_since(found.chunk, found.column, found.row, batch->sweep->since);
}
