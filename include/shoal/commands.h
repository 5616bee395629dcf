/** @file
 * Command buffers: structural changes recorded now, by any job, and played back later.
 *
 * Playback gives what the calls of entity.h would give one by one, in this order: buffers as they
 * were requested; in a buffer, jobs and main-thread recordings as they were issued; in a job, by
 * batch; in a batch, as recorded. A command whose entity has died is skipped and counted. A wrong
 * one is skipped and reported with the line that recorded it. Later commands still run.
 *
 * Creating and instantiating return a *placeholder*. In the same buffer it works as a target, as a
 * source, and inside values. Anywhere else it is an error.
 */
#ifndef SHOAL_COMMANDS_H
#define SHOAL_COMMANDS_H

#include "shoal/job.h"

/** Records into a buffer, for one thread at a time. Recording copies values and takes no lock,
 * except to ask for more memory. A null writer ignores everything, and counts as failed. */
typedef struct shoal_commands shoal_commands;

/** Records making an entity. */
#define shoal_cmd_create(commands) shoal_cmd_create_at(commands, SHOAL_HERE)
/** Records making `count` entities. Returns the first; see shoal_nth() and shoal_cmd_column(). */
#define shoal_cmd_create_many(commands, count) shoal_cmd_create_many_at(commands, count, SHOAL_HERE)
/** Records cloning `source`, as it will be at that point of the playback. */
#define shoal_cmd_instantiate(commands, source) \
    shoal_cmd_instantiate_at(commands, source, SHOAL_HERE)
/** Records `count` clones. Returns the first; see shoal_nth() and shoal_cmd_column(). */
#define shoal_cmd_instantiate_many(commands, source, count) \
    shoal_cmd_instantiate_many_at(commands, source, count, SHOAL_HERE)
/** Directly after either `_many` call: a `T *` with a zeroed value for each new entity, to be
 * filled before playback. It adds `T` where it is missing. Null if the writer has failed. */
#define shoal_cmd_column(commands, T) \
    SHOAL_CAST(T *, shoal_cmd_column_at(commands, SHOAL_TYPE(T), SHOAL_HERE))
/** A placeholder for the clone of `part` within `instance`, which this writer instantiated. The
 * main thread counts as one writer of a buffer, whatever it schedules in between. */
#define shoal_cmd_child(commands, instance, part) \
    shoal_cmd_child_at(commands, instance, part, SHOAL_HERE)

/** Records shoal_destroy(). */
#define shoal_cmd_destroy(commands, entity) shoal_cmd_destroy_at(commands, entity, SHOAL_HERE)
/** Records shoal_add(). */
#define shoal_cmd_add(commands, entity, T) \
    shoal_cmd_add_at(commands, entity, SHOAL_TYPE(T), SHOAL_NULL, SHOAL_HERE)
/** Records shoal_add_value(). */
#define shoal_cmd_add_value(commands, entity, T, ...) \
    shoal_cmd_add_at(commands, entity, SHOAL_TYPE(T), SHOAL_VALUE(T, __VA_ARGS__), SHOAL_HERE)
/** Records shoal_set(), of a plain or shared component. */
#define shoal_cmd_set(commands, entity, T, ...) \
    shoal_cmd_set_at(commands, entity, SHOAL_TYPE(T), SHOAL_VALUE(T, __VA_ARGS__), 1, SHOAL_HERE)
/** Records shoal_set_items(). */
#define shoal_cmd_set_items(commands, entity, T, items, count) \
    shoal_cmd_set_at(commands, entity, SHOAL_TYPE(T), SHOAL_POINTER(T, items), count, SHOAL_HERE)
/** Records shoal_append(). */
#define shoal_cmd_append(commands, entity, T, ...) \
    shoal_cmd_append_at(commands, entity, SHOAL_TYPE(T), SHOAL_VALUE(T, __VA_ARGS__), 1, SHOAL_HERE)
/** Records shoal_remove(). */
#define shoal_cmd_remove(commands, entity, T) \
    shoal_cmd_remove_at(commands, entity, SHOAL_TYPE(T), SHOAL_HERE)
/** Records shoal_enable(). */
#define shoal_cmd_enable(commands, entity, T, on) \
    shoal_cmd_enable_at(commands, entity, SHOAL_TYPE(T), on, SHOAL_HERE)
/** Records shoal_set_parent(). */
#define shoal_cmd_set_parent(commands, child, parent) \
    shoal_cmd_set_parent_at(commands, child, parent, SHOAL_HERE)

/** Records shoal_add_all(). Like the next three, it is matched at playback. */
#define shoal_cmd_add_all(commands, query, T) \
    shoal_cmd_add_all_at(commands, query, SHOAL_TYPE(T), SHOAL_NULL, SHOAL_HERE)
/** Records shoal_add_value_all(). */
#define shoal_cmd_add_value_all(commands, query, T, ...) \
    shoal_cmd_add_all_at(commands, query, SHOAL_TYPE(T), SHOAL_VALUE(T, __VA_ARGS__), SHOAL_HERE)
/** Records shoal_remove_all(). */
#define shoal_cmd_remove_all(commands, query, T) \
    shoal_cmd_remove_all_at(commands, query, SHOAL_TYPE(T), SHOAL_HERE)
/** Records shoal_destroy_all(). */
#define shoal_cmd_destroy_all(commands, ...) \
    shoal_cmd_destroy_all_at(commands, (__VA_ARGS__), SHOAL_HERE)

/** The buffer that `barrier` will play for the running system; a null name means the End of its
 * group. Calls between two systems' updates share one too. It lasts until it has been played. */
#define shoal_barrier_buffer(world, barrier) shoal_barrier_buffer_at(world, barrier, SHOAL_HERE)
/** The main thread's writer into shoal_barrier_buffer(). */
#define shoal_barrier_commands(world, barrier) \
    shoal_command_buffer_writer(shoal_barrier_buffer(world, barrier))
/** The main thread's writer into a buffer. */
#define shoal_command_buffer_writer(buffer) shoal_command_buffer_writer_at(buffer, SHOAL_HERE)
/** Empties a buffer of your own. Its writers and keys go stale. */
#define shoal_command_buffer_clear(buffer) shoal_command_buffer_clear_at(buffer, SHOAL_HERE)
/** Frees a buffer of your own. Null is ignored. */
#define shoal_command_buffer_destroy(buffer) shoal_command_buffer_destroy_at(buffer, SHOAL_HERE)
/** Makes playback wait for a job that records through keys. */
#define shoal_command_buffer_add_producer(buffer, job) \
    shoal_command_buffer_add_producer_at(buffer, job, SHOAL_HERE)
/** Opens the sort keys below `count`, at this point of the buffer, once until it is emptied. */
#define shoal_command_buffer_open_keys(buffer, count) \
    shoal_command_buffer_open_keys_at(buffer, count, SHOAL_HERE)
/** The writer for one sort key. Any thread; lower keys play first. Finish before playback. */
#define shoal_command_buffer_key_writer(buffer, key) \
    shoal_command_buffer_key_writer_at(buffer, key, SHOAL_HERE)
/** Plays a buffer of your own, after its jobs. It keeps its commands, and can be played again.
 * After ::SHOAL_ERROR_OUT_OF_MEMORY the next call resumes, unless a writer had failed. */
#define shoal_command_buffer_play(buffer) shoal_command_buffer_play_at(buffer, SHOAL_HERE)
/** The entity that a placeholder became, until its barrier or buffer next plays; null if it was
 * never made. A real handle is returned as it is. */
#define shoal_resolve(world, placeholder) shoal_resolve_at(world, placeholder, SHOAL_HERE)

/** The placeholder for entity number `index` of a `_many` call that returned `first`. */
SHOAL_INLINE shoal_entity shoal_nth(shoal_entity first, size_t index) {
    shoal_entity nth = {first.bits ? first.bits + index : 0};
    return nth;
}

/** Makes a buffer of your own, which goes with its world at the latest. Null on failure. */
#define shoal_command_buffer_create(world) shoal_command_buffer_create_at(world, SHOAL_HERE)

SHOAL_BEGIN_C

/** The batch's writer. Inside a job. */
SHOAL_API shoal_commands *shoal_batch_commands(shoal_batch *batch);
/** Whether the writer has lost a command to a limit or a lack of memory. Its buffer will refuse
 * to play, so a long loop may as well stop. */
SHOAL_API bool shoal_commands_failed(const shoal_commands *commands);

/** See shoal_command_buffer_create(). */
SHOAL_API shoal_command_buffer *shoal_command_buffer_create_at(shoal_world *world,
                                                               const char *site);

/** See shoal_barrier_buffer(). Null on failure. */
SHOAL_API shoal_command_buffer *shoal_barrier_buffer_at(shoal_world *world, const char *barrier,
                                                        const char *site);
/** See shoal_command_buffer_play(). */
SHOAL_API shoal_status shoal_command_buffer_play_at(shoal_command_buffer *buffer, const char *site);
/** See shoal_resolve(). */
SHOAL_API shoal_entity shoal_resolve_at(shoal_world *world, shoal_entity placeholder,
                                        const char *site);

/** See shoal_cmd_create(). */
SHOAL_API shoal_entity shoal_cmd_create_at(shoal_commands *commands, const char *site);
/** See shoal_cmd_create_many(). */
SHOAL_API shoal_entity shoal_cmd_create_many_at(shoal_commands *commands, size_t count,
                                                const char *site);
/** See shoal_cmd_instantiate(). */
SHOAL_API shoal_entity shoal_cmd_instantiate_at(shoal_commands *commands, shoal_entity source,
                                                const char *site);
/** See shoal_cmd_instantiate_many(). */
SHOAL_API shoal_entity shoal_cmd_instantiate_many_at(shoal_commands *commands, shoal_entity source,
                                                     size_t count, const char *site);
/** See shoal_cmd_column(). */
SHOAL_API void *shoal_cmd_column_at(shoal_commands *commands, const shoal_type *type,
                                    const char *site);
/** See shoal_cmd_child(). */
SHOAL_API shoal_entity shoal_cmd_child_at(shoal_commands *commands, shoal_entity instance,
                                          shoal_entity part, const char *site);
/** See shoal_cmd_destroy(). */
SHOAL_API void shoal_cmd_destroy_at(shoal_commands *commands, shoal_entity entity,
                                    const char *site);
/** See shoal_cmd_add(). `value` may be null. */
SHOAL_API void shoal_cmd_add_at(shoal_commands *commands, shoal_entity entity,
                                const shoal_type *type, const void *value, const char *site);
/** See shoal_cmd_set() and shoal_cmd_set_items(). `count` is 1 unless the type is a buffer. */
SHOAL_API void shoal_cmd_set_at(shoal_commands *commands, shoal_entity entity,
                                const shoal_type *type, const void *values, size_t count,
                                const char *site);
/** See shoal_cmd_append(). */
SHOAL_API void shoal_cmd_append_at(shoal_commands *commands, shoal_entity entity,
                                   const shoal_type *type, const void *items, size_t count,
                                   const char *site);
/** See shoal_cmd_remove(). */
SHOAL_API void shoal_cmd_remove_at(shoal_commands *commands, shoal_entity entity,
                                   const shoal_type *type, const char *site);
/** See shoal_cmd_enable(). */
SHOAL_API void shoal_cmd_enable_at(shoal_commands *commands, shoal_entity entity,
                                   const shoal_type *type, bool on, const char *site);
/** See shoal_cmd_set_parent(). */
SHOAL_API void shoal_cmd_set_parent_at(shoal_commands *commands, shoal_entity child,
                                       shoal_entity parent, const char *site);
/** See shoal_cmd_add_all(). `value` may be null. */
SHOAL_API void shoal_cmd_add_all_at(shoal_commands *commands, const shoal_query *query,
                                    const shoal_type *type, const void *value, const char *site);
/** See shoal_cmd_remove_all(). */
SHOAL_API void shoal_cmd_remove_all_at(shoal_commands *commands, const shoal_query *query,
                                       const shoal_type *type, const char *site);
/** See shoal_cmd_destroy_all(). */
SHOAL_API void shoal_cmd_destroy_all_at(shoal_commands *commands, const shoal_query *query,
                                        const char *site);
/** See shoal_command_buffer_writer(). */
SHOAL_API shoal_commands *shoal_command_buffer_writer_at(shoal_command_buffer *buffer,
                                                         const char *site);
/** See shoal_command_buffer_clear(). */
SHOAL_API shoal_status shoal_command_buffer_clear_at(shoal_command_buffer *buffer,
                                                     const char *site);
/** See shoal_command_buffer_destroy(). */
SHOAL_API shoal_status shoal_command_buffer_destroy_at(shoal_command_buffer *buffer,
                                                       const char *site);
/** See shoal_command_buffer_add_producer(). */
SHOAL_API shoal_status shoal_command_buffer_add_producer_at(shoal_command_buffer *buffer,
                                                            shoal_job job, const char *site);
/** See shoal_command_buffer_open_keys(). */
SHOAL_API shoal_status shoal_command_buffer_open_keys_at(shoal_command_buffer *buffer, size_t count,
                                                         const char *site);
/** See shoal_command_buffer_key_writer(). */
SHOAL_API shoal_commands *shoal_command_buffer_key_writer_at(shoal_command_buffer *buffer,
                                                             size_t key, const char *site);

SHOAL_END_C

#endif
