/** @file
 * What a job sees: a batch of rows, and through it, other entities.
 *
 * A job needs no error handling. When an access is refused, the error is reported and the job gets
 * *zeroed scratch*: memory that is safe to read and write, and belongs to no entity. Only if there
 * is no memory even for that does it get null.
 */
#ifndef SHOAL_BATCH_H
#define SHOAL_BATCH_H

#include "shoal/buffer.h"
#include "shoal/world.h"

/** Consecutive rows of one archetype, or indices of a parallel for. Valid during the callback. If
 * the query leaves out rows whose component is switched off, the callback runs once for each
 * stretch of consecutive rows that remain. */
typedef struct shoal_batch shoal_batch;

/** The batch's values of `T`, as `const T *`: see shoal_read_at(). */
#define shoal_read(batch, T) SHOAL_CAST(const T *, shoal_read_at(batch, SHOAL_TYPE(T), SHOAL_HERE))
/** The batch's values of `T`, as `T *`: see shoal_write_at(). */
#define shoal_write(batch, T) SHOAL_CAST(T *, shoal_write_at(batch, SHOAL_TYPE(T), SHOAL_HERE))
/** The value of shared or singleton `T`, as `const T *`: see shoal_read_one_at(). */
#define shoal_read_one(batch, T) \
    SHOAL_CAST(const T *, shoal_read_one_at(batch, SHOAL_TYPE(T), SHOAL_HERE))
/** Whether each row's `T` is switched on: see shoal_read_enabled_at(). */
#define shoal_read_enabled(batch, T) shoal_read_enabled_at(batch, SHOAL_TYPE(T), SHOAL_HERE)
/** Flags that switch each row's `T` on or off: see shoal_write_enabled_at(). */
#define shoal_write_enabled(batch, T) shoal_write_enabled_at(batch, SHOAL_TYPE(T), SHOAL_HERE)
/** A read-only view of one row's dynamic buffer of `T`: see shoal_batch_buffer_at(). */
#define shoal_read_buffer(batch, row, T) \
    shoal_batch_buffer_at(batch, row, SHOAL_TYPE(T), false, SHOAL_HERE)
/** A writable view of one row's dynamic buffer of `T`: see shoal_batch_buffer_at(). */
#define shoal_write_buffer(batch, row, T) \
    shoal_batch_buffer_at(batch, row, SHOAL_TYPE(T), true, SHOAL_HERE)
/** Whether the batch's rows have `T`: see shoal_batch_has_at(). */
#define shoal_batch_has(batch, T) shoal_batch_has_at(batch, SHOAL_TYPE(T), SHOAL_HERE)
/** Whether `T` may have changed in this batch: see shoal_batch_changed_at(). */
#define shoal_batch_changed(batch, T) shoal_batch_changed_at(batch, SHOAL_TYPE(T), SHOAL_HERE)

/** Any entity's `T`, as `const T *`: see shoal_lookup_at(). */
#define shoal_lookup(batch, entity, T) \
    SHOAL_CAST(const T *, shoal_lookup_at(batch, entity, SHOAL_TYPE(T), SHOAL_HERE))
/** Any entity's `T`, as `T *`: see shoal_lookup_write_at(). */
#define shoal_lookup_write(batch, entity, T) \
    SHOAL_CAST(T *, shoal_lookup_write_at(batch, entity, SHOAL_TYPE(T), SHOAL_HERE))
/** A view of any entity's dynamic buffer of `T`: see shoal_lookup_buffer_at(). */
#define shoal_lookup_buffer(batch, entity, T) \
    shoal_lookup_buffer_at(batch, entity, SHOAL_TYPE(T), SHOAL_HERE)
/** Whether any entity has `T`, and it is not switched off: see shoal_lookup_enabled_at(). */
#define shoal_lookup_enabled(batch, entity, T) \
    shoal_lookup_enabled_at(batch, entity, SHOAL_TYPE(T), SHOAL_HERE)
/** Switches any entity's `T` on or off: see shoal_lookup_enable_at(). */
#define shoal_lookup_enable(batch, entity, T, on) \
    shoal_lookup_enable_at(batch, entity, SHOAL_TYPE(T), on, SHOAL_HERE)
/** Whether any entity's `T` may have changed: see shoal_lookup_changed_at(). */
#define shoal_lookup_changed(batch, entity, T) \
    shoal_lookup_changed_at(batch, entity, SHOAL_TYPE(T), SHOAL_HERE)

/** Calls shoal_read_old_at() for `T`, and gives a `const T *`. */
#define shoal_read_old(batch, T) \
    SHOAL_CAST(const T *, shoal_read_old_at(batch, SHOAL_TYPE(T), SHOAL_HERE))

SHOAL_BEGIN_C

/** In a reaction's job, returns the rows' values as its last run saw them. It is null where they
 * had none, and so for those that have entered. In any other job it is reported, and gives zeros.
 */
SHOAL_API const void *shoal_read_old_at(shoal_batch *batch, const shoal_type *type,
                                        const char *site);

/** Returns how many rows, or indices of a parallel for, this call of the job covers. In a job. */
SHOAL_API size_t shoal_batch_count(const shoal_batch *batch);
/** Returns the position of the first row or index among all that the job covers. For a query, that
 * is below shoal_count_rows_at(). In a job. */
SHOAL_API size_t shoal_batch_first(const shoal_batch *batch);
/** Returns the position of the batch among its job's batches, from zero. In a job. */
SHOAL_API size_t shoal_batch_index(const shoal_batch *batch);
/** Returns the entity of each row, or null in a parallel for. In a job; the array is good until the
 * callback returns. */
SHOAL_API const shoal_entity *shoal_batch_entities(const shoal_batch *batch);
/** In a job with `whole_batches`, returns whether each row matches the query. Returns null if they
 * all do. The array is good until the callback returns. */
SHOAL_API const bool *shoal_batch_mask(const shoal_batch *batch);
/** Returns the job's `data`, or its copy if it has a `data_size`. All batches share it. In a
 * job. */
SHOAL_API void *shoal_batch_data(const shoal_batch *batch);
/** Returns the world's clock as it was when the job was scheduled. In a job. */
SHOAL_API shoal_time shoal_batch_time(const shoal_batch *batch);
/** Returns shoal_world_tick_fraction() as it was when the job was scheduled. In a job. */
SHOAL_API double shoal_batch_tick_fraction(const shoal_batch *batch);

/** Returns the job's world, for the few calls that jobs may make, such as shoal_alive(). In a
 * job. */
SHOAL_API const shoal_world *shoal_batch_world(const shoal_batch *batch);
/** Returns this batch's own part of the job's `result`, which `reduce` will fold in, or null if the
 * job has no result. In a job; the part is good until the callback returns. */
SHOAL_API void *shoal_batch_result(shoal_batch *batch);
/** Returns `size` uninitialised bytes, aligned to 64, that are good until the callback returns. If
 * memory runs out it returns null, and the frame fails. In a job. */
SHOAL_API void *shoal_batch_scratch(shoal_batch *batch, size_t size);
/** Returns the batch's next random number. The numbers depend only on the world's seed, the
 * system's name, how often it has run, and the positions of the job and the batch. In a job. */
SHOAL_API uint32_t shoal_random(shoal_batch *batch);
/** Returns the next number of shoal_random(), scaled to lie from `low` to `high`. In a job. */
SHOAL_API float shoal_random_between(shoal_batch *batch, float low, float high);

/** Starts the batch's random numbers afresh from an entity. From here they depend on that handle
 * in place of the batch's position, so other entities coming and going do not change them. The
 * same entity gets the same numbers again within one run of the job. In a job. */
SHOAL_API void shoal_seed_random(shoal_batch *batch, shoal_entity entity);

/** Returns the batch's values of a plain component, one for each row, or null if these rows lack
 * it. Without a term that reads `type`, or for another kind of component, it reports an error and
 * returns zeroed scratch. In a job; the array is good until the callback returns. */
SHOAL_API const void *shoal_read_at(shoal_batch *batch, const shoal_type *type, const char *site);
/** Returns the batch's values of a plain component for writing, and marks them as changed; null if
 * these rows lack it. Without a term that writes `type`, or for another kind of component, it
 * reports an error and returns zeroed scratch. In a job; good until the callback returns. */
SHOAL_API void *shoal_write_at(shoal_batch *batch, const shoal_type *type, const char *site);
/** Returns the one value of a singleton, or of a shared component; null if these rows lack the
 * shared one, or an optional singleton is absent. Without a term that reads `type` as one of those,
 * it reports an error and returns zeroed scratch. In a job; the value is good until the callback
 * returns. */
SHOAL_API const void *shoal_read_one_at(shoal_batch *batch, const shoal_type *type,
                                        const char *site);
/** Returns whether an enableable component is switched on in each row, or null if these rows lack
 * it. Without a term that reads `type`, or if it is not enableable, it reports an error and returns
 * zeroed scratch. In a job; the array is good until the callback returns. */
SHOAL_API const bool *shoal_read_enabled_at(shoal_batch *batch, const shoal_type *type,
                                            const char *site);
/** Returns a flag for each row that switches an enableable component on or off; null if these rows
 * lack it. Writing one does not change which rows this batch visits. Without a term that writes
 * `type`, or if it is not enableable, it reports an error and returns zeroed scratch. In a job; the
 * array is good until the callback returns. */
SHOAL_API bool *shoal_write_enabled_at(shoal_batch *batch, const shoal_type *type,
                                       const char *site);
/** Returns a view of one row's dynamic buffer; with `write`, a writable one, marked as changed. The
 * view is empty if the row lacks the buffer. It is empty, with an error, if no term allows the
 * access, `type` is no buffer, or `row` is past the batch. In a job, for that callback only. */
SHOAL_API shoal_buffer shoal_batch_buffer_at(shoal_batch *batch, size_t row, const shoal_type *type,
                                             bool write, const char *site);
/** Returns whether the batch's rows have a component, switched on or off; or for a singleton's
 * term, whether it exists. Unless a term names `type`, it reports ::SHOAL_ERROR_UNDECLARED and
 * returns false. In a job. */
SHOAL_API bool shoal_batch_has_at(shoal_batch *batch, const shoal_type *type, const char *site);
/** Returns whether a component may have changed in this batch since the system last ran. Unless a
 * term reads `type`, it reports ::SHOAL_ERROR_UNDECLARED and returns false. In a job. */
SHOAL_API bool shoal_batch_changed_at(shoal_batch *batch, const shoal_type *type, const char *site);
/** Returns any entity's value of a component, or null if the entity is dead or lacks it. Without a
 * SHOAL_LOOKUP() term, or for a tag or a dynamic buffer, it reports an error and returns zeroed
 * scratch. In a job; the value is good until the callback returns. */
SHOAL_API const void *shoal_lookup_at(shoal_batch *batch, shoal_entity entity,
                                      const shoal_type *type, const char *site);
/** Returns any entity's plain component for writing, and marks it as changed; null if the entity is
 * dead or lacks it. Without a SHOAL_LOOKUP_WRITE() term, or for another kind of component, it
 * reports an error and returns zeroed scratch. In a job; good until the callback returns. */
SHOAL_API void *shoal_lookup_write_at(shoal_batch *batch, shoal_entity entity,
                                      const shoal_type *type, const char *site);
/** Returns a view of any entity's dynamic buffer, writable under a SHOAL_LOOKUP_WRITE() term. The
 * view is empty if the entity is dead or lacks the buffer. It is empty, with an error, if there is
 * no lookup term for `type` or it is no buffer. In a job, for that callback only. */
SHOAL_API shoal_buffer shoal_lookup_buffer_at(shoal_batch *batch, shoal_entity entity,
                                              const shoal_type *type, const char *site);
/** Returns whether any entity has a component that is not switched off; false if it is dead.
 * Without a SHOAL_LOOKUP() term it reports an error and returns false. In a job. */
SHOAL_API bool shoal_lookup_enabled_at(shoal_batch *batch, shoal_entity entity,
                                       const shoal_type *type, const char *site);
/** Switches any entity's enableable component on or off. Returns false if the entity is dead or
 * lacks it. Without a SHOAL_LOOKUP_WRITE() term, or if `type` is not enableable, it reports an
 * error and returns false. In a job. */
SHOAL_API bool shoal_lookup_enable_at(shoal_batch *batch, shoal_entity entity,
                                      const shoal_type *type, bool on, const char *site);
/** Returns whether any entity's component may have changed since the system last ran: a change to a
 * neighbouring row counts too. Returns false for a dead entity, and with an error, without a
 * SHOAL_LOOKUP() term. In a job. */
SHOAL_API bool shoal_lookup_changed_at(shoal_batch *batch, shoal_entity entity,
                                       const shoal_type *type, const char *site);

SHOAL_END_C

#endif
