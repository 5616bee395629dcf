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

/** A writer, which records into a command buffer for one thread at a time. Recording copies values
 * and takes no lock, except to ask for more memory. A writer that meets a limit or runs out of
 * memory *fails*: it records no more, and its buffer refuses to play. A null writer ignores
 * everything, and counts as failed. A writer is *stale* once its buffer has been emptied. */
typedef struct shoal_commands shoal_commands;

/** Records making an entity: see shoal_cmd_create_at(). */
#define shoal_cmd_create(commands) shoal_cmd_create_at(commands, SHOAL_HERE)
/** Records making `count` entities: see shoal_cmd_create_many_at(). */
#define shoal_cmd_create_many(commands, count) shoal_cmd_create_many_at(commands, count, SHOAL_HERE)
/** Records cloning `source`: see shoal_cmd_instantiate_at(). */
#define shoal_cmd_instantiate(commands, source) \
    shoal_cmd_instantiate_at(commands, source, SHOAL_HERE)
/** Records making `count` clones: see shoal_cmd_instantiate_many_at(). */
#define shoal_cmd_instantiate_many(commands, source, count) \
    shoal_cmd_instantiate_many_at(commands, source, count, SHOAL_HERE)
/** A `T *` to fill for the entities of a `_many` call: see shoal_cmd_column_at(). */
#define shoal_cmd_column(commands, T) \
    SHOAL_CAST(T *, shoal_cmd_column_at(commands, SHOAL_TYPE(T), SHOAL_HERE))
/** A placeholder for the clone of `part` within `instance`: see shoal_cmd_child_at(). */
#define shoal_cmd_child(commands, instance, part) \
    shoal_cmd_child_at(commands, instance, part, SHOAL_HERE)

/** Records destroying an entity: see shoal_cmd_destroy_at(). */
#define shoal_cmd_destroy(commands, entity) shoal_cmd_destroy_at(commands, entity, SHOAL_HERE)
/** Records adding `T` at its default, or keeping the one that is there: see shoal_cmd_add_at(). */
#define shoal_cmd_add(commands, entity, T) \
    shoal_cmd_add_at(commands, entity, SHOAL_TYPE(T), SHOAL_NULL, SHOAL_HERE)
/** Records adding or overwriting `T`, given as a value: see shoal_cmd_add_at(). */
#define shoal_cmd_add_value(commands, entity, T, ...) \
    shoal_cmd_add_at(commands, entity, SHOAL_TYPE(T), SHOAL_VALUE(T, __VA_ARGS__), SHOAL_HERE)
/** Records overwriting `T`, given as a value: see shoal_cmd_set_at(). */
#define shoal_cmd_set(commands, entity, T, ...) \
    shoal_cmd_set_at(commands, entity, SHOAL_TYPE(T), SHOAL_VALUE(T, __VA_ARGS__), 1, SHOAL_HERE)
/** Records replacing the items of dynamic buffer `T`: see shoal_cmd_set_at(). */
#define shoal_cmd_set_items(commands, entity, T, items, count) \
    shoal_cmd_set_at(commands, entity, SHOAL_TYPE(T), SHOAL_POINTER(T, items), count, SHOAL_HERE)
/** Records appending one item, given as a value: see shoal_cmd_append_at(). */
#define shoal_cmd_append(commands, entity, T, ...) \
    shoal_cmd_append_at(commands, entity, SHOAL_TYPE(T), SHOAL_VALUE(T, __VA_ARGS__), 1, SHOAL_HERE)
/** Records removing `T`: see shoal_cmd_remove_at(). */
#define shoal_cmd_remove(commands, entity, T) \
    shoal_cmd_remove_at(commands, entity, SHOAL_TYPE(T), SHOAL_HERE)
/** Records switching `T` on or off: see shoal_cmd_enable_at(). */
#define shoal_cmd_enable(commands, entity, T, on) \
    shoal_cmd_enable_at(commands, entity, SHOAL_TYPE(T), on, SHOAL_HERE)
/** Records giving `child` another parent: see shoal_cmd_set_parent_at(). */
#define shoal_cmd_set_parent(commands, child, parent) \
    shoal_cmd_set_parent_at(commands, child, parent, SHOAL_HERE)

/** Records adding `T` at its default to a query's entities: see shoal_cmd_add_all_at(). */
#define shoal_cmd_add_all(commands, query, T) \
    shoal_cmd_add_all_at(commands, query, SHOAL_TYPE(T), SHOAL_NULL, SHOAL_HERE)
/** Records adding or overwriting `T` on a query's entities: see shoal_cmd_add_all_at(). */
#define shoal_cmd_add_value_all(commands, query, T, ...) \
    shoal_cmd_add_all_at(commands, query, SHOAL_TYPE(T), SHOAL_VALUE(T, __VA_ARGS__), SHOAL_HERE)
/** Records removing `T` from a query's entities: see shoal_cmd_remove_all_at(). */
#define shoal_cmd_remove_all(commands, query, T) \
    shoal_cmd_remove_all_at(commands, query, SHOAL_TYPE(T), SHOAL_HERE)
/** Records destroying a query's entities: see shoal_cmd_destroy_all_at(). */
#define shoal_cmd_destroy_all(commands, ...) \
    shoal_cmd_destroy_all_at(commands, (__VA_ARGS__), SHOAL_HERE)

/** The buffer that `barrier` will play for the running system: see shoal_barrier_buffer_at(). */
#define shoal_barrier_buffer(world, barrier) shoal_barrier_buffer_at(world, barrier, SHOAL_HERE)
/** The main thread's writer into shoal_barrier_buffer(). */
#define shoal_barrier_commands(world, barrier) \
    shoal_command_buffer_writer(shoal_barrier_buffer(world, barrier))
/** The main thread's writer into a buffer: see shoal_command_buffer_writer_at(). */
#define shoal_command_buffer_writer(buffer) shoal_command_buffer_writer_at(buffer, SHOAL_HERE)
/** Empties a buffer of your own: see shoal_command_buffer_clear_at(). */
#define shoal_command_buffer_clear(buffer) shoal_command_buffer_clear_at(buffer, SHOAL_HERE)
/** Frees a buffer of your own: see shoal_command_buffer_destroy_at(). */
#define shoal_command_buffer_destroy(buffer) shoal_command_buffer_destroy_at(buffer, SHOAL_HERE)
/** Makes playback wait for a job: see shoal_command_buffer_add_producer_at(). */
#define shoal_command_buffer_add_producer(buffer, job) \
    shoal_command_buffer_add_producer_at(buffer, job, SHOAL_HERE)
/** Opens the sort keys below `count`: see shoal_command_buffer_open_keys_at(). */
#define shoal_command_buffer_open_keys(buffer, count) \
    shoal_command_buffer_open_keys_at(buffer, count, SHOAL_HERE)
/** The writer for one sort key: see shoal_command_buffer_key_writer_at(). */
#define shoal_command_buffer_key_writer(buffer, key) \
    shoal_command_buffer_key_writer_at(buffer, key, SHOAL_HERE)
/** Plays a buffer of your own: see shoal_command_buffer_play_at(). */
#define shoal_command_buffer_play(buffer) shoal_command_buffer_play_at(buffer, SHOAL_HERE)
/** The entity that a placeholder became: see shoal_resolve_at(). */
#define shoal_resolve(world, placeholder) shoal_resolve_at(world, placeholder, SHOAL_HERE)

/** The placeholder for entity number `index` of a `_many` call that returned `first`. */
SHOAL_INLINE shoal_entity shoal_nth(shoal_entity first, size_t index) {
    shoal_entity nth = {first.bits ? first.bits + index : 0};
    return nth;
}

/** Makes a buffer of your own: see shoal_command_buffer_create_at(). */
#define shoal_command_buffer_create(world) shoal_command_buffer_create_at(world, SHOAL_HERE)

SHOAL_BEGIN_C

/** Returns the writer that records this batch's commands, for the job's barrier or buffer. If
 * memory runs out it returns null, and the frame fails. In a job, for that callback only. */
SHOAL_API shoal_commands *shoal_batch_commands(shoal_batch *batch);
/** Returns whether the writer is null, or has lost a command to a limit, a lack of memory or a
 * refused shoal_cmd_column_at(). Its buffer will then refuse to play, so a long loop may as well
 * stop. On the writer's thread. */
SHOAL_API bool shoal_commands_failed(const shoal_commands *commands);

/** Makes a command buffer of your own, which plays only when you say. It lasts until you destroy it
 * or its world. Returns null if memory runs out. Main thread. */
SHOAL_API shoal_command_buffer *shoal_command_buffer_create_at(shoal_world *world,
                                                               const char *site);

/** Returns the buffer that the named barrier will play for the running system; calls outside
 * systems share one until a system next updates. A null name means the system's `barrier`, or else
 * the End of its group, or of Simulation. The buffer is good until it has been played. Returns null
 * if there is no such barrier, or no memory. Main thread. */
SHOAL_API shoal_command_buffer *shoal_barrier_buffer_at(shoal_world *world, const char *barrier,
                                                        const char *site);
/** Waits for jobs, then plays a buffer of your own. It keeps its commands, and can be played again.
 * A wrong command is only reported and skipped. The call fails for a barrier's buffer, a failed
 * writer, or a lack of memory; after ::SHOAL_ERROR_OUT_OF_MEMORY the next call resumes, unless a
 * writer had failed. Main thread; a structural change. */
SHOAL_API shoal_status shoal_command_buffer_play_at(shoal_command_buffer *buffer, const char *site);
/** Returns the entity that a placeholder became, or null if it was never made. A real handle is
 * returned as it is. Before the placeholder has been played, and once its barrier or buffer has
 * played again, it reports ::SHOAL_ERROR_PLACEHOLDER and returns null. Main thread. */
SHOAL_API shoal_entity shoal_resolve_at(shoal_world *world, shoal_entity placeholder,
                                        const char *site);

/** Records making an entity with no components. Returns its placeholder, or null if the writer has
 * failed or is stale. On the writer's thread. */
SHOAL_API shoal_entity shoal_cmd_create_at(shoal_commands *commands, const char *site);
/** Records making `count` entities with no components; playback makes all or none. Returns the
 * first placeholder, from which shoal_nth() gives the rest; null if `count` is zero, or the writer
 * has failed or is stale. On the writer's thread. */
SHOAL_API shoal_entity shoal_cmd_create_many_at(shoal_commands *commands, size_t count,
                                                const char *site);
/** Records cloning `source` and its descendants, as they will be at that point of the playback.
 * Returns the root's placeholder, or null if the writer has failed or is stale. If `source` is dead
 * by then, the command is skipped. On the writer's thread. */
SHOAL_API shoal_entity shoal_cmd_instantiate_at(shoal_commands *commands, shoal_entity source,
                                                const char *site);
/** Records making `count` clones of `source` and its descendants; playback makes all or none.
 * Returns the first root's placeholder, from which shoal_nth() gives the rest; null if `count` is
 * zero, or the writer has failed or is stale. On the writer's thread. */
SHOAL_API shoal_entity shoal_cmd_instantiate_many_at(shoal_commands *commands, shoal_entity source,
                                                     size_t count, const char *site);
/** Directly after a `_many` call, returns a zeroed value for each new entity, to be filled before
 * playback, which adds the component where it is missing. Returns null if the writer has failed.
 * Any other time, or for a tag or a shared, buffer or built-in type, it returns null and fails the
 * writer. On the writer's thread. */
SHOAL_API void *shoal_cmd_column_at(shoal_commands *commands, const shoal_type *type,
                                    const char *site);
/** Returns a placeholder for the clone of `part` within `instance`, which this writer must have
 * instantiated. The main thread counts as one writer of a buffer, whatever it schedules in between.
 * Returns null if the writer has failed or is stale. On the writer's thread. */
SHOAL_API shoal_entity shoal_cmd_child_at(shoal_commands *commands, shoal_entity instance,
                                          shoal_entity part, const char *site);
/** Records destroying an entity and its descendants. If it is dead at playback, nothing happens. On
 * the writer's thread. */
SHOAL_API void shoal_cmd_destroy_at(shoal_commands *commands, shoal_entity entity,
                                    const char *site);
/** Records adding a component. `value` is copied now, and overwrites one that is there; with null,
 * a new component takes its default and an old one stays. Playback skips it if the entity has died,
 * and reports what else shoal_add_at() would refuse. On the writer's thread. */
SHOAL_API void shoal_cmd_add_at(shoal_commands *commands, shoal_entity entity,
                                const shoal_type *type, const void *value, const char *site);
/** Records overwriting a component with `values`, which are copied now. `count` is 1, or for a
 * dynamic buffer its new length. Playback skips it if the entity has died, and reports what else
 * shoal_set_at() would refuse, such as a missing component. On the writer's thread. */
SHOAL_API void shoal_cmd_set_at(shoal_commands *commands, shoal_entity entity,
                                const shoal_type *type, const void *values, size_t count,
                                const char *site);
/** Records appending `count` items, which are copied now, to an entity's dynamic buffer. Playback
 * skips it if the entity has died, and reports what else shoal_append_at() would refuse, such as a
 * missing buffer. On the writer's thread. */
SHOAL_API void shoal_cmd_append_at(shoal_commands *commands, shoal_entity entity,
                                   const shoal_type *type, const void *items, size_t count,
                                   const char *site);
/** Records removing a component, if the entity has it at playback. Playback skips it if the entity
 * has died, and reports what else shoal_remove_at() would refuse. On the writer's thread. */
SHOAL_API void shoal_cmd_remove_at(shoal_commands *commands, shoal_entity entity,
                                   const shoal_type *type, const char *site);
/** Records switching an enableable component on or off. Playback skips it if the entity has died,
 * and reports a component that is missing or not enableable. On the writer's thread. */
SHOAL_API void shoal_cmd_enable_at(shoal_commands *commands, shoal_entity entity,
                                   const shoal_type *type, bool on, const char *site);
/** Records making `child` the last child of `parent`, or with a null parent, a root. Playback skips
 * it if either has died, and reports what else shoal_set_parent_at() would refuse, such as a cycle.
 * On the writer's thread. */
SHOAL_API void shoal_cmd_set_parent_at(shoal_commands *commands, shoal_entity child,
                                       shoal_entity parent, const char *site);
/** Records adding a component to every entity that `query` matches at playback. The query and
 * `value`, which may be null, are copied now. Playback reports what shoal_add_all_at() would
 * refuse. On the writer's thread. */
SHOAL_API void shoal_cmd_add_all_at(shoal_commands *commands, const shoal_query *query,
                                    const shoal_type *type, const void *value, const char *site);
/** Records removing a component from every entity that `query` matches at playback. The query is
 * copied now. Playback reports what shoal_remove_all_at() would refuse. On the writer's thread. */
SHOAL_API void shoal_cmd_remove_all_at(shoal_commands *commands, const shoal_query *query,
                                       const shoal_type *type, const char *site);
/** Records destroying every entity that `query` matches at playback, with its descendants. The
 * query is copied now, and playback reports it if it is malformed. On the writer's thread. */
SHOAL_API void shoal_cmd_destroy_all_at(shoal_commands *commands, const shoal_query *query,
                                        const char *site);
/** Returns the main thread's writer into a buffer, good until the buffer is emptied: for a
 * barrier's, until it is played. Returns null for a null buffer, and with ::SHOAL_ERROR_STALE, for
 * one that a barrier has played or whose playback stopped part way. Main thread. */
SHOAL_API shoal_commands *shoal_command_buffer_writer_at(shoal_command_buffer *buffer,
                                                         const char *site);
/** Waits for the jobs that record into a buffer of your own, and empties it. Its writers and keys
 * go stale. A barrier's buffer is refused with ::SHOAL_ERROR_ARGUMENT. Main thread, not while
 * iterating. */
SHOAL_API shoal_status shoal_command_buffer_clear_at(shoal_command_buffer *buffer,
                                                     const char *site);
/** Waits for the jobs that record into a buffer of your own, and frees it. Null is ignored. A
 * barrier's buffer is refused with ::SHOAL_ERROR_ARGUMENT. Main thread, not while iterating. */
SHOAL_API shoal_status shoal_command_buffer_destroy_at(shoal_command_buffer *buffer,
                                                       const char *site);
/** Makes the buffer's playback wait for a job that records through its keys. It fails with
 * ::SHOAL_ERROR_STALE if the job is not this world's, or the buffer can no longer be recorded into.
 * Main thread. */
SHOAL_API shoal_status shoal_command_buffer_add_producer_at(shoal_command_buffer *buffer,
                                                            shoal_job job, const char *site);
/** Opens the sort keys below `count`, so that other threads can record. Their commands play at this
 * point of the buffer. It fails if the keys have been opened since the buffer was last emptied,
 * past ::SHOAL_MAX_COMMANDS, for a stale buffer, or without memory. Main thread. */
SHOAL_API shoal_status shoal_command_buffer_open_keys_at(shoal_command_buffer *buffer, size_t count,
                                                         const char *site);
/** Returns the writer for one sort key; lower keys play first. If the key is not open it reports
 * ::SHOAL_ERROR_ARGUMENT and returns null. Any thread, but one at a time for each key, and all
 * recording must end before playback. */
SHOAL_API shoal_commands *shoal_command_buffer_key_writer_at(shoal_command_buffer *buffer,
                                                             size_t key, const char *site);

SHOAL_END_C

#endif
