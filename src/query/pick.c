#include "query/pick.h"

static void take_rows(const sh_chunk *chunk, sh_rows rows, sh_picks *picks) {
    memcpy(picks->entities, sh_entities(chunk) + sh_row(rows.first),
           rows.count * sizeof(shoal_entity));
    for (uint32_t i = 0; i < rows.count; i++) {
        picks->locations[i] = rows.first + i;
        picks->origins[i] = (uint8_t)i;
    }
    picks->count = rows.count;
    picks->mixed = false;
}

/* The records are read in a loop of their own, so that many of those loads are in flight at once.
 */
static void take_members(const sh_store *store, const sh_query *query, shoal_entities rows,
                         bool values, sh_picks *picks) {
    const shoal_entity *members = rows.items;
    const sh_record *records = store->records.items;
    for (uint32_t i = 0; i < rows.count; i++)
        picks->locations[i] = records[sh_slot(members[i])].location;
    const sh_archetype *known = NULL;
    bool accepted = false;
    const sh_chunk *chunks = store->chunks.items;
    uint32_t count = 0;
    for (uint32_t i = 0; i < rows.count; i++) {
        sh_location location = picks->locations[i];
        if (SH_UNLIKELY(chunks[sh_chunk_id(location)].archetype != known)) {
            picks->mixed = known != NULL;
            known = chunks[sh_chunk_id(location)].archetype;
            accepted = sh_query_accepts(query, known, values);
        }
        picks->entities[count] = members[i];
        picks->locations[count] = location;
        picks->origins[count] = (uint8_t)i;
        count += accepted;
    }
    picks->count = count;
}

/* What the terms that only a row can answer ask for, as bits for those terms. */
typedef struct demands {
    uint32_t all, none, any;
} demands;

/* Sets the term's bit in `presence` and in `on`, for each pick that has it, and has it
 * switched as the term wants. */
static void look_at_term(const sh_store *store, const sh_term *term, uint32_t bit, bool switches,
                         sh_picks *picks, uint32_t *on) {
    const sh_type *type = term->type;
    uint32_t presence = sh_is_sparse(type) ? bit : 0;
    if (presence && !switches) {
        for (uint32_t i = 0; sh_set_count(type) && i < picks->count; i++) {
            uint32_t has = sh_set_find(type, sh_slot(picks->entities[i])) != SH_NOWHERE ? bit : 0;
            picks->presence[i] |= has;
            on[i] |= has;
        }
        return;
    }
    for (uint32_t i = 0; i < picks->count; i++) {
        sh_place place = sh_place_of(store, picks->entities[i], picks->locations[i], type);
        if (!place.column)
            continue;
        picks->presence[i] |= presence;
        if (!switches ||
            sh_switch_suits(term, sh_is_switched_on(place.chunk, place.column, place.row)))
            on[i] |= bit;
    }
}

static demands look_at_terms(const sh_store *store, const sh_query *query, const sh_type *driver,
                             bool values, sh_picks *picks, uint32_t *on) {
    demands wanted = {0};
    for (uint32_t t = 0; t < query->count; t++) {
        const sh_term *term = &query->terms[t];
        uint32_t role = term->flags & SH_TERM_ROLES, bit = 1U << t;
        bool switches = values && sh_heeds_switch(term);
        if ((role & SH_TERM_ELSEWHERE) ||
            !(switches || sh_is_sparse(term->type) || role == SHOAL_TERM_ANY))
            continue;
        if (term->type == driver && !switches) {
            for (uint32_t i = 0; i < picks->count; i++)
                picks->presence[i] |= bit;
            continue;
        }
        look_at_term(store, term, bit, switches, picks, on);
        wanted.all |= role ? 0 : bit;
        wanted.any |= role == SHOAL_TERM_ANY ? bit : 0;
        /* An excluded type may be there and switched off, which only the switches can tell. */
        wanted.none |= role == SHOAL_TERM_NONE && switches == sh_heeds_switch(term) ? bit : 0;
    }
    return wanted;
}

static bool has_changed(const sh_store *store, const sh_query *query, shoal_entity entity,
                        sh_location location, sh_since since) {
    if (sh_changed_since(sh_chunk_at(store, location), NULL, sh_row(location), since))
        return true;
    for (const sh_term *term = query->terms; term < query->terms + query->count; term++) {
        if (!(term->flags & SHOAL_TERM_CHANGED))
            continue;
        sh_place place = sh_place_of(store, entity, location, term->type);
        if (sh_changed_since(place.chunk, place.column, place.row, since))
            return true;
    }
    return false;
}

/* Whether the rows of an archetype's band can be passed over without looking at each. */
static bool is_unchanged_band(const sh_query *query, const sh_chunk *chunk, uint32_t row,
                              sh_since since) {
    for (const sh_term *term = query->terms; term < query->terms + query->count; term++)
        if ((term->flags & SHOAL_TERM_CHANGED) && sh_is_sparse(term->type))
            return false;
    return !sh_changed_since(chunk, NULL, row, since) &&
           !sh_query_passes_changes(query, chunk, row, since);
}

static void sift_picks(const sh_store *store, const sh_query *query, const sh_type *driver,
                       sh_filters filters, sh_picks *picks) {
    const sh_since *since = query->filters_changes ? filters.since : NULL;
    uint32_t on[SH_MOST_PICKS];
    memset(on, 0, picks->count * sizeof *on);
    memset(picks->presence, 0, picks->count * sizeof *picks->presence);
    demands wanted = look_at_terms(store, query, driver, filters.on_values, picks, on);
    if (!(wanted.all | wanted.none | wanted.any) && !since)
        return;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < picks->count; i++) {
        bool passes = (on[i] & (wanted.all | wanted.none)) == wanted.all &&
                      (!wanted.any || (on[i] & wanted.any));
        if (since && passes)
            passes = has_changed(store, query, picks->entities[i], picks->locations[i], *since);
        sh_copy_pick(picks, kept, picks, i);
        kept += passes;
    }
    picks->count = kept;
}

void sh_pick(const sh_store *store, const sh_query *query, sh_rows candidates, sh_filters filters,
             sh_picks *picks) {
    const sh_chunk *chunk = sh_chunk_at(store, candidates.first);
    const sh_since *since = query->filters_changes ? filters.since : NULL;
    bool from_set = chunk->archetype->traits & SH_IS_SET;
    picks->count = 0;
    if (from_set)
        take_members(
            store, query,
            (shoal_entities){sh_entities(chunk) + sh_row(candidates.first), candidates.count},
            filters.on_values, picks);
    else if (!since || !is_unchanged_band(query, chunk, sh_row(candidates.first), *since))
        take_rows(chunk, candidates, picks);
    sift_picks(store, query, from_set ? chunk->archetype->columns->type : NULL, filters, picks);
}

void sh_pick_listed(const sh_store *store, const sh_query *query, shoal_entities list, size_t first,
                    size_t count, sh_filters filters, sh_picks *picks) {
    shoal_entity distinct[SH_MOST_PICKS];
    size_t kept = 0;
    for (size_t i = first; i < first + count; i++)
        if (!i || !shoal_same(list.items[i], list.items[i - 1]))
            distinct[kept++] = list.items[i];
    take_members(store, query, (shoal_entities){distinct, kept}, filters.on_values, picks);
    sift_picks(store, query, NULL, filters, picks);
}

bool sh_visit_picks(const sh_store *store, const sh_query *query, const sh_archetype *table,
                    sh_filters filters, sh_picks_fn visit, void *context) {
    shoal_entities list = table ? (shoal_entities){NULL, table->count} : sh_targeted_sources(query);
    sh_picks picks;
    for (size_t row = 0; row < list.count; row += SH_MOST_PICKS) {
        size_t count = SH_MIN(list.count - row, (size_t)SH_MOST_PICKS);
        if (table)
            sh_pick(store, query, (sh_rows){sh_row_location(table, (uint32_t)row), (uint32_t)count},
                    filters, &picks);
        else
            sh_pick_listed(store, query, list, row, count, filters, &picks);
        if (picks.count && !visit(context, &picks))
            return false;
    }
    return true;
}

static bool stop_at_first(void *unused, const sh_picks *picks) {
    (void)unused;
    (void)picks;
    return false;
}

static bool picks_any_of(const sh_store *store, const sh_query *query, const sh_archetype *table) {
    return !sh_visit_picks(store, query, table, (sh_filters){false, NULL}, stop_at_first, NULL);
}

bool sh_any_row_is_picked(const sh_store *store, const sh_query *query) {
    bool none;
    const sh_archetype *table = sh_driving_table(query, &none);
    if (table || none)
        return table && picks_any_of(store, query, table);
    sh_for (sh_archetype *const, archetype, query->matcher->matches)
        if (picks_any_of(store, query, *archetype))
            return true;
    return false;
}
