/** @file
 * Entities and components, changed at once from the main thread.
 *
 * A read waits for the jobs that write its type, a write for those that read it too, and a
 * structural change (create, destroy, add, remove, set parent, set a shared value) for all.
 * A structural change moves rows, so pointers to components go stale. A call that fails changes
 * nothing.
 */
#ifndef SHOAL_ENTITY_H
#define SHOAL_ENTITY_H

#include "shoal/buffer.h"

/** Depths in ::shoal_parent stop counting here. */
enum { SHOAL_DEEP = 8 /**< This depth or more. */ };

/** On every entity that has a parent. Read it freely; shoal_set_parent() changes it. */
typedef struct shoal_parent {
    shoal_entity entity; /**< The parent. */
    uint32_t depth;      /**< 1 under a root, 2 under its child, and so on to ::SHOAL_DEEP. */
} shoal_parent;
/** Declares ::shoal_parent. */
SHOAL_COMPONENT(shoal_parent, SHOAL_ENTITY(entity), SHOAL_U32(depth));

/** Marks every entity of a prefab. Adding it makes a prefab of the entity's whole tree, which
 * leaves its parent. It cannot be removed. */
SHOAL_TAG(shoal_prefab);

/** Hides an entity from queries. Adding or removing it does the same to all its descendants. */
SHOAL_TAG(shoal_disabled);

/** Marks an entity that has been destroyed and still has cleanup components. */
SHOAL_TAG(shoal_destroyed);

/** Where an entity is in its life. */
typedef enum shoal_life {
    SHOAL_DEAD,             /**< Gone, null, or a placeholder. */
    SHOAL_AWAITING_CLEANUP, /**< Only its cleanup components can be read, written and removed. */
    SHOAL_ALIVE             /**< In the world. */
} shoal_life;

/** Makes an entity with no components. Null on failure. */
#define shoal_create(world) shoal_create_at(world, SHOAL_HERE)
/** Makes `count` entities with the components in `types`, an array ended by null, at their
 * defaults. `entities` receives the handles, or is null. */
#define shoal_create_many(world, types, count, entities) \
    shoal_create_many_at(world, types, count, entities, SHOAL_HERE)
/** Clones `source` and its descendants, without the prefab tag or cleanup components. References
 * into the tree point into the clone, which has no parent. Null on failure. */
#define shoal_instantiate(world, source) shoal_instantiate_at(world, source, SHOAL_HERE)
/** Makes `count` clones. `entities` receives their roots, or is null. */
#define shoal_instantiate_many(world, source, count, entities) \
    shoal_instantiate_many_at(world, source, count, entities, SHOAL_HERE)
/** Destroys an entity and its descendants. Destroying what is dead does nothing. */
#define shoal_destroy(world, entity) \
    shoal_destroy_at(world, SHOAL_VALUE(shoal_entity, entity), 1, SHOAL_HERE)
/** Destroys an array of entities. */
#define shoal_destroy_many(world, entities, count) \
    shoal_destroy_at(world, entities, count, SHOAL_HERE)

/** Adds `T` at its default, or keeps the one that is there. */
#define shoal_add(world, entity, T) shoal_add_many(world, SHOAL_VALUE(shoal_entity, entity), 1, T)
/** Adds `T`, or overwrites the one that is there. */
#define shoal_add_value(world, entity, T, ...)                               \
    shoal_add_at(world, SHOAL_VALUE(shoal_entity, entity), 1, SHOAL_TYPE(T), \
                 SHOAL_VALUE(T, __VA_ARGS__), SHOAL_HERE)
/** Adds `T` to an array of entities. */
#define shoal_add_many(world, entities, count, T) \
    shoal_add_at(world, entities, count, SHOAL_TYPE(T), SHOAL_NULL, SHOAL_HERE)
/** Removes `T`, if it is there. */
#define shoal_remove(world, entity, T) \
    shoal_remove_many(world, SHOAL_VALUE(shoal_entity, entity), 1, T)
/** Removes `T` from an array of entities. */
#define shoal_remove_many(world, entities, count, T) \
    shoal_remove_at(world, entities, count, SHOAL_TYPE(T), SHOAL_HERE)

/** Whether the entity has `T`, switched on or not. False for a dead one. */
#define shoal_has(world, entity, T) shoal_has_at(world, entity, SHOAL_TYPE(T), SHOAL_HERE)
/** The entity's `T` as `const T *`, or null if it has none. A dead entity is an error. */
#define shoal_get(world, entity, T) \
    SHOAL_CAST(const T *, shoal_get_at(world, entity, SHOAL_TYPE(T), SHOAL_HERE))
/** Like shoal_get(), as `T *`. Change filters will see it. */
#define shoal_edit(world, entity, T) \
    SHOAL_CAST(T *, shoal_edit_at(world, entity, SHOAL_TYPE(T), SHOAL_HERE))
/** Overwrites the `T` that the entity has, with a value and not a pointer. A buffer is left with
 * that one item. */
#define shoal_set(world, entity, T, ...) \
    shoal_set_at(world, entity, SHOAL_TYPE(T), SHOAL_VALUE(T, __VA_ARGS__), 1, SHOAL_HERE)

/** Switches enableable `T` on or off. */
#define shoal_enable(world, entity, T, on) \
    shoal_enable_at(world, entity, SHOAL_TYPE(T), on, SHOAL_HERE)
/** Whether the entity has `T` and it is not switched off. */
#define shoal_is_enabled(world, entity, T) \
    shoal_is_enabled_at(world, entity, SHOAL_TYPE(T), SHOAL_HERE)

/** A read-only view of the entity's buffer of `T`. */
#define shoal_get_buffer(world, entity, T) \
    shoal_buffer_at(world, entity, SHOAL_TYPE(T), false, SHOAL_HERE)
/** A writable view of it. */
#define shoal_edit_buffer(world, entity, T) \
    shoal_buffer_at(world, entity, SHOAL_TYPE(T), true, SHOAL_HERE)
/** Replaces its contents with `count` items. */
#define shoal_set_items(world, entity, T, items, count) \
    shoal_set_at(world, entity, SHOAL_TYPE(T), SHOAL_POINTER(T, items), count, SHOAL_HERE)
/** Appends one item to it. */
#define shoal_append(world, entity, T, ...) \
    shoal_append_at(world, entity, SHOAL_TYPE(T), SHOAL_VALUE(T, __VA_ARGS__), 1, SHOAL_HERE)

/** The one entity that has `T`, prefabs and disabled ones aside. Null if there is none; several
 * are an error. */
#define shoal_singleton(world, T) shoal_singleton_at(world, SHOAL_TYPE(T), SHOAL_HERE)
/** That entity's `T` as `const T *`, or null. */
#define shoal_get_singleton(world, T) \
    SHOAL_CAST(const T *, shoal_get_singleton_at(world, SHOAL_TYPE(T), SHOAL_HERE))
/** Sets that entity's `T`, making the entity if there is none. */
#define shoal_set_singleton(world, T, ...) \
    shoal_set_singleton_at(world, SHOAL_TYPE(T), SHOAL_VALUE(T, __VA_ARGS__), SHOAL_HERE)

/** Makes `child` the last child of `parent`, or with a null parent, a root. Under a prefab it
 * becomes part of the prefab. */
#define shoal_set_parent(world, child, parent) shoal_set_parent_at(world, child, parent, SHOAL_HERE)
/** The entity's components in the order of their names; null past the last. */
#define shoal_component_by_index(world, entity, index) \
    shoal_component_by_index_at(world, entity, index, SHOAL_HERE)

SHOAL_BEGIN_C

/** Where the entity is in its life. Jobs may call this. */
SHOAL_API shoal_life shoal_life_of(const shoal_world *world, shoal_entity entity);
/** Whether the entity is ::SHOAL_ALIVE. Jobs may call this. */
SHOAL_API bool shoal_alive(const shoal_world *world, shoal_entity entity);
/** The entity's parent, or null. Jobs may call this. */
SHOAL_API shoal_entity shoal_parent_of(const shoal_world *world, shoal_entity entity);
/** The entity's first child, or null. Jobs may call this. */
SHOAL_API shoal_entity shoal_first_child(const shoal_world *world, shoal_entity entity);
/** The child after this one, or null. Jobs may call this. */
SHOAL_API shoal_entity shoal_next_sibling(const shoal_world *world, shoal_entity entity);
/** The entity after `entity` in a walk of `root`'s tree, parents first; null at the end. Jobs may
 * call this. */
SHOAL_API shoal_entity shoal_next_in_tree(const shoal_world *world, shoal_entity root,
                                          shoal_entity entity);

/** See shoal_component_by_index(). */
SHOAL_API const shoal_type_info *shoal_component_by_index_at(shoal_world *world,
                                                             shoal_entity entity, size_t index,
                                                             const char *site);

/** See shoal_create(). */
SHOAL_API shoal_entity shoal_create_at(shoal_world *world, const char *site);
/** See shoal_create_many(). */
SHOAL_API shoal_status shoal_create_many_at(shoal_world *world, const shoal_type *const *types,
                                            size_t count, shoal_entity *entities, const char *site);
/** See shoal_instantiate(). */
SHOAL_API shoal_entity shoal_instantiate_at(shoal_world *world, shoal_entity source,
                                            const char *site);
/** See shoal_instantiate_many(). */
SHOAL_API shoal_status shoal_instantiate_many_at(shoal_world *world, shoal_entity source,
                                                 size_t count, shoal_entity *entities,
                                                 const char *site);
/** See shoal_destroy(). */
SHOAL_API shoal_status shoal_destroy_at(shoal_world *world, const shoal_entity *entities,
                                        size_t count, const char *site);
/** See shoal_add(). `value` is null, or one value for them all. */
SHOAL_API shoal_status shoal_add_at(shoal_world *world, const shoal_entity *entities, size_t count,
                                    const shoal_type *type, const void *value, const char *site);
/** See shoal_remove(). */
SHOAL_API shoal_status shoal_remove_at(shoal_world *world, const shoal_entity *entities,
                                       size_t count, const shoal_type *type, const char *site);
/** See shoal_has(). */
SHOAL_API bool shoal_has_at(shoal_world *world, shoal_entity entity, const shoal_type *type,
                            const char *site);
/** See shoal_get(). */
SHOAL_API const void *shoal_get_at(shoal_world *world, shoal_entity entity, const shoal_type *type,
                                   const char *site);
/** See shoal_edit(). */
SHOAL_API void *shoal_edit_at(shoal_world *world, shoal_entity entity, const shoal_type *type,
                              const char *site);
/** See shoal_set() and shoal_set_items(). `count` is 1 unless the type is a buffer. */
SHOAL_API shoal_status shoal_set_at(shoal_world *world, shoal_entity entity, const shoal_type *type,
                                    const void *values, size_t count, const char *site);
/** See shoal_append(). */
SHOAL_API shoal_status shoal_append_at(shoal_world *world, shoal_entity entity,
                                       const shoal_type *type, const void *items, size_t count,
                                       const char *site);
/** See shoal_enable(). */
SHOAL_API shoal_status shoal_enable_at(shoal_world *world, shoal_entity entity,
                                       const shoal_type *type, bool on, const char *site);
/** See shoal_is_enabled(). */
SHOAL_API bool shoal_is_enabled_at(shoal_world *world, shoal_entity entity, const shoal_type *type,
                                   const char *site);
/** See shoal_get_buffer() and shoal_edit_buffer(). */
SHOAL_API shoal_buffer shoal_buffer_at(shoal_world *world, shoal_entity entity,
                                       const shoal_type *type, bool write, const char *site);
/** See shoal_singleton(). */
SHOAL_API shoal_entity shoal_singleton_at(shoal_world *world, const shoal_type *type,
                                          const char *site);
/** See shoal_get_singleton(). */
SHOAL_API const void *shoal_get_singleton_at(shoal_world *world, const shoal_type *type,
                                             const char *site);
/** See shoal_set_singleton(). */
SHOAL_API shoal_status shoal_set_singleton_at(shoal_world *world, const shoal_type *type,
                                              const void *value, const char *site);
/** See shoal_set_parent(). */
SHOAL_API shoal_status shoal_set_parent_at(shoal_world *world, shoal_entity child,
                                           shoal_entity parent, const char *site);

SHOAL_END_C

#endif
