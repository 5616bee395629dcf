/** @file
 * What a job sees: a batch of rows, and through it, other entities.
 *
 * A job needs no error handling. A refused column is reported, and replaced by zeroed scratch.
 */
#ifndef SHOAL_BATCH_H
#define SHOAL_BATCH_H

#include "shoal/buffer.h"
#include "shoal/world.h"

/** Consecutive rows of one archetype, or indices of a parallel for. Valid during the callback.
 * Where a batch has rows that are switched off, the callback runs once for each run of the rest. */
typedef struct shoal_batch shoal_batch;

/** The column of `T`, as `const T *`. Null for an optional term that is absent. */
#define shoal_read(batch, T) SHOAL_CAST(const T *, shoal_read_at(batch, SHOAL_TYPE(T), SHOAL_HERE))
/** The column of `T`, as `T *`. Change filters will see the batch. */
#define shoal_write(batch, T) SHOAL_CAST(T *, shoal_write_at(batch, SHOAL_TYPE(T), SHOAL_HERE))
/** The one value of shared component or singleton `T`, as `const T *`. */
#define shoal_read_one(batch, T) \
    SHOAL_CAST(const T *, shoal_read_one_at(batch, SHOAL_TYPE(T), SHOAL_HERE))
/** The on-off switches of enableable `T`, as `const bool *`. */
#define shoal_read_enabled(batch, T) shoal_read_enabled_at(batch, SHOAL_TYPE(T), SHOAL_HERE)
/** The same switches, as `bool *`. The rows of this batch have already been chosen. */
#define shoal_write_enabled(batch, T) shoal_write_enabled_at(batch, SHOAL_TYPE(T), SHOAL_HERE)
/** A read-only view of one row's buffer of `T`. */
#define shoal_read_buffer(batch, row, T) \
    shoal_batch_buffer_at(batch, row, SHOAL_TYPE(T), false, SHOAL_HERE)
/** A writable view of it. */
#define shoal_write_buffer(batch, row, T) \
    shoal_batch_buffer_at(batch, row, SHOAL_TYPE(T), true, SHOAL_HERE)
/** Whether the batch's archetype has `T`, which a term must name. */
#define shoal_batch_has(batch, T) shoal_batch_has_at(batch, SHOAL_TYPE(T), SHOAL_HERE)
/** Whether `T` has changed in this batch since the system last ran. */
#define shoal_batch_changed(batch, T) shoal_batch_changed_at(batch, SHOAL_TYPE(T), SHOAL_HERE)

/** Any entity's `T` as `const T *`; null if it is dead or has none. Needs SHOAL_LOOKUP(). */
#define shoal_lookup(batch, entity, T) \
    SHOAL_CAST(const T *, shoal_lookup_at(batch, entity, SHOAL_TYPE(T), SHOAL_HERE))
/** Like shoal_lookup(), as `T *`. Needs SHOAL_LOOKUP_WRITE(). */
#define shoal_lookup_write(batch, entity, T) \
    SHOAL_CAST(T *, shoal_lookup_write_at(batch, entity, SHOAL_TYPE(T), SHOAL_HERE))
/** A view of any entity's buffer of `T`, writable under SHOAL_LOOKUP_WRITE(). */
#define shoal_lookup_buffer(batch, entity, T) \
    shoal_lookup_buffer_at(batch, entity, SHOAL_TYPE(T), SHOAL_HERE)
/** Whether any entity has `T`, and it is not switched off. */
#define shoal_lookup_enabled(batch, entity, T) \
    shoal_lookup_enabled_at(batch, entity, SHOAL_TYPE(T), SHOAL_HERE)
/** Switches any entity's `T` on or off. False if it has none. Needs SHOAL_LOOKUP_WRITE(). */
#define shoal_lookup_enable(batch, entity, T, on) \
    shoal_lookup_enable_at(batch, entity, SHOAL_TYPE(T), on, SHOAL_HERE)
/** Whether any entity's `T`, or a neighbouring row's, has changed since the system last ran. */
#define shoal_lookup_changed(batch, entity, T) \
    shoal_lookup_changed_at(batch, entity, SHOAL_TYPE(T), SHOAL_HERE)

SHOAL_BEGIN_C

/** The number of rows. */
SHOAL_API size_t shoal_batch_count(const shoal_batch *batch);
/** The position of the first row among all that the job covers: see shoal_count_rows(). */
SHOAL_API size_t shoal_batch_first(const shoal_batch *batch);
/** The position of the batch in its job. */
SHOAL_API size_t shoal_batch_index(const shoal_batch *batch);
/** The rows' entities; null in a parallel for. */
SHOAL_API const shoal_entity *shoal_batch_entities(const shoal_batch *batch);
/** In a job with `whole_batches`, which rows match. Null if they all do. */
SHOAL_API const bool *shoal_batch_mask(const shoal_batch *batch);
/** The job's `data`. Batches share it. */
SHOAL_API void *shoal_batch_data(const shoal_batch *batch);
/** The clock when the job was scheduled. */
SHOAL_API shoal_time shoal_batch_time(const shoal_batch *batch);
/** The world, for the calls that jobs may make. */
SHOAL_API const shoal_world *shoal_batch_world(const shoal_batch *batch);
/** The batch's own part of the job's `result`; null if the job has none. */
SHOAL_API void *shoal_batch_result(shoal_batch *batch);
/** Memory aligned to 64 bytes that lasts for the batch. Null, failing the frame, if there is
 * none. */
SHOAL_API void *shoal_batch_scratch(shoal_batch *batch, size_t size);
/** The next of the batch's random numbers. They follow from the world's seed, the system's name,
 * how often it has run, and the positions of the job and the batch. */
SHOAL_API uint32_t shoal_random(shoal_batch *batch);
/** The next random number, scaled to lie from `low` to `high`. */
SHOAL_API float shoal_random_between(shoal_batch *batch, float low, float high);

/** See shoal_read(). */
SHOAL_API const void *shoal_read_at(shoal_batch *batch, const shoal_type *type, const char *site);
/** See shoal_write(). */
SHOAL_API void *shoal_write_at(shoal_batch *batch, const shoal_type *type, const char *site);
/** See shoal_read_one(). */
SHOAL_API const void *shoal_read_one_at(shoal_batch *batch, const shoal_type *type,
                                        const char *site);
/** See shoal_read_enabled(). */
SHOAL_API const bool *shoal_read_enabled_at(shoal_batch *batch, const shoal_type *type,
                                            const char *site);
/** See shoal_write_enabled(). */
SHOAL_API bool *shoal_write_enabled_at(shoal_batch *batch, const shoal_type *type,
                                       const char *site);
/** See shoal_read_buffer() and shoal_write_buffer(). */
SHOAL_API shoal_buffer shoal_batch_buffer_at(shoal_batch *batch, size_t row, const shoal_type *type,
                                             bool write, const char *site);
/** See shoal_batch_has(). */
SHOAL_API bool shoal_batch_has_at(shoal_batch *batch, const shoal_type *type, const char *site);
/** See shoal_batch_changed(). */
SHOAL_API bool shoal_batch_changed_at(shoal_batch *batch, const shoal_type *type, const char *site);
/** See shoal_lookup(). */
SHOAL_API const void *shoal_lookup_at(shoal_batch *batch, shoal_entity entity,
                                      const shoal_type *type, const char *site);
/** See shoal_lookup_write(). */
SHOAL_API void *shoal_lookup_write_at(shoal_batch *batch, shoal_entity entity,
                                      const shoal_type *type, const char *site);
/** See shoal_lookup_buffer(). */
SHOAL_API shoal_buffer shoal_lookup_buffer_at(shoal_batch *batch, shoal_entity entity,
                                              const shoal_type *type, const char *site);
/** See shoal_lookup_enabled(). */
SHOAL_API bool shoal_lookup_enabled_at(shoal_batch *batch, shoal_entity entity,
                                       const shoal_type *type, const char *site);
/** See shoal_lookup_enable(). */
SHOAL_API bool shoal_lookup_enable_at(shoal_batch *batch, shoal_entity entity,
                                      const shoal_type *type, bool on, const char *site);
/** See shoal_lookup_changed(). */
SHOAL_API bool shoal_lookup_changed_at(shoal_batch *batch, shoal_entity entity,
                                       const shoal_type *type, const char *site);

SHOAL_END_C

#endif
