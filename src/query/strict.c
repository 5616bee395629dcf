#include "query/strict.h"

/* It is zero for a type that the job may write. */
static uint64_t hash_read_only(const sh_query *query, const sh_term *term, const sh_chunk *chunk,
                               uint32_t row, size_t count) {
    if (sh_query_writes(query, term->type))
        return 0;
    const sh_column *column = sh_find_column(chunk->archetype, term->type);
    if (!column || !(term->flags & SHOAL_TERM_READ))
        return 0;
    return column->shared ? sh_hash_bytes(0, column->shared, term->type->size)
                          : sh_hash_bytes(0, sh_cell(chunk, column, row), count * column->stride);
}

void sh_run_strictly(shoal_batch *batch, shoal_job_fn run) {
    const sh_query *query = &batch->sweep->query;
    const sh_chunk *chunk = batch->chunk;
    uint32_t row = batch->row, terms = query->count;
    size_t count = batch->count;
    uint64_t before[SHOAL_MAX_TERMS];
    for (uint32_t i = 0; i < terms; i++)
        before[i] = hash_read_only(query, &query->terms[i], chunk, row, count);
    run(batch);
    for (uint32_t i = 0; i < terms; i++)
        if (before[i] != hash_read_only(query, &query->terms[i], chunk, row, count))
            sh_report_const_write(batch, query->terms[i].type, sh_entities(chunk)[row]);
}

void sh_report_const_write(const shoal_batch *batch, const sh_type *type, shoal_entity first) {
    sh_problem problem = {SHOAL_ERROR_READ_ONLY, sh_batch_origin(batch, batch->sweep->origin.site),
                          first, type->name, 1};
    sh_report(batch->sweep->store->reporter, problem,
              "the job changed %s, which it declared read-only; use SHOAL_WRITE", type->name);
}
