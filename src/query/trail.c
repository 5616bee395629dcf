#include "query/trail.h"

static size_t add_mark(sh_trail *trail, size_t count, const void *mark) {
    for (size_t i = 0; i < count; i++)
        if ((uintptr_t)trail->marks[i] / SH_CACHE_LINE == (uintptr_t)mark / SH_CACHE_LINE)
            return count;
    if (count < SH_TRAIL_MARKS)
        trail->marks[count++] = mark;
    return count;
}

static size_t mark_first_rows(sh_trail *trail, size_t count, const sh_store *store,
                              const sh_query *query, const sh_archetype *archetype) {
    const sh_chunk *chunk = sh_chunk_at(store, sh_row_location(archetype, 0));
    const void *way[] = {archetype, &archetype->chunks, archetype->chunks.items, chunk,
                         chunk->data};
    for (size_t i = 0; i < SH_LENGTH(way); i++)
        count = add_mark(trail, count, way[i]);
    for (const sh_term *term = query->terms; term < query->terms + query->count; term++) {
        const sh_column *column = sh_find_column(archetype, term->type);
        count = add_mark(trail, count, term);
        if (!column || !(term->flags & SHOAL_TERM_READ))
            continue;
        count = add_mark(trail, count, column);
        count = add_mark(trail, count, &column->version);
        count = add_mark(trail, count, sh_cell(chunk, column, 0));
    }
    return count;
}

void sh_trail_lay(sh_trail *trail, const sh_store *store, const sh_query *query) {
    for (size_t i = 0; i < SH_TRAIL_MARKS; i++)
        trail->marks[i] = query->matcher;
    size_t count = 1;
    sh_for (sh_archetype *const, match, query->matcher->matches) {
        count = add_mark(trail, count, match);
        if ((*match)->count) {
            mark_first_rows(trail, count, store, query, *match);
            return;
        }
    }
}
