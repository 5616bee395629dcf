/** @file
 * Rewinding, comparing and moving whole worlds. For files, see save.h.
 */
#ifndef SHOAL_SNAPSHOT_H
#define SHOAL_SNAPSHOT_H

#include "shoal/diagnostics.h"

/** An exact copy of a world between frames: entities, free slots, row order, clock, seed, change
 * versions, systems' flags and described state, and the commands waiting at barriers. Buffers that
 * you own are not in it. It can outlive its world, and be restored into another. */
typedef struct shoal_snapshot shoal_snapshot;

/** One way in which two worlds differ. Its strings last until the callback returns. */
typedef struct shoal_difference {
    const char *message;   /**< All of it, with both values, on one line. */
    shoal_entity entity;   /**< Null if the difference is in no entity. */
    const char *component; /**< Or null. */
    const char *field;     /**< Or null. */
    const char *system;    /**< The system whose state differs, or null. */
} shoal_difference;

/** Receives a difference, and returns whether to look for more. */
typedef bool (*shoal_difference_fn)(const shoal_difference *difference, void *user);

/** Overwrites `snapshot` with the world's state, reusing its memory. If this fails, the snapshot
 * is empty. */
#define shoal_world_snapshot(world, snapshot) \
    shoal_world_snapshot_at(world, snapshot, false, SHOAL_HERE)
/** Like shoal_world_snapshot(), for storage: no padding, and no ::SHOAL_KIND_NOT_SAVED types. */
#define shoal_world_export(world, snapshot) \
    shoal_world_snapshot_at(world, snapshot, true, SHOAL_HERE)
/** Replaces the world's state by the snapshot's, or changes nothing. Systems are matched by name,
 * and none of their callbacks runs. Barriers' buffers and writers from before go stale. */
#define shoal_world_restore(world, snapshot) shoal_world_restore_at(world, snapshot, SHOAL_HERE)
/** Like shoal_world_restore(), from the bytes of an export, which are checked and not trusted.
 * Types that the world knows take their present layout, by the names of their fields. */
#define shoal_world_import(world, bytes, size) shoal_world_import_at(world, bytes, size, SHOAL_HERE)
/** Judges the first `size` bytes of a longer export, so that a bad one can be refused before it has
 * all been received or unpacked. It changes nothing. Success means only that no fault shows yet. */
#define shoal_world_check_prefix(world, bytes, size) \
    shoal_world_check_prefix_at(world, bytes, size, SHOAL_HERE)
/** Moves every entity of `from` into `world`, or none. References follow; those to the dead become
 * null, and so it goes for the `count` handles in `entities`. Both are this thread's worlds.
 * Commands that `from` still holds stay behind, with ::SHOAL_WARNING_IGNORED on `world`. */
#define shoal_world_merge(world, from, entities, count) \
    shoal_world_merge_at(world, from, entities, count, SHOAL_HERE)
/** An empty snapshot, which uses the same allocator as `world`. Null on failure. */
#define shoal_snapshot_create(world) shoal_snapshot_create_at(world, SHOAL_HERE)
/** A hash of the entities with their values and relatives, the free slots, the clock, the seed,
 * systems' described state, and how many commands wait at each barrier. Padding, addresses, types
 * that are not saved, and the order in which types were first used play no part. Zero if refused.
 */
#define shoal_world_hash(world) shoal_world_hash_at(world, SHOAL_HERE)
/** Calls `visit`, unless it is null, for each difference in what the hash covers, entities first.
 * Returns how many it found. Both are this thread's worlds. */
#define shoal_world_diff(a, b, visit, user) shoal_world_diff_at(a, b, visit, user, SHOAL_HERE)

SHOAL_BEGIN_C

/** See shoal_snapshot_create(). */
SHOAL_API shoal_snapshot *shoal_snapshot_create_at(shoal_world *world, const char *site);
/** Frees it. Null is ignored. Any thread. */
SHOAL_API void shoal_snapshot_destroy(shoal_snapshot *snapshot);
/** Its bytes, until it is next overwritten. docs/save-format.md describes them. Any thread. */
SHOAL_API const void *shoal_snapshot_bytes(const shoal_snapshot *snapshot, size_t *size);

/** See shoal_world_hash(). */
SHOAL_API uint64_t shoal_world_hash_at(shoal_world *world, const char *site);

/** See shoal_world_diff(). */
SHOAL_API size_t shoal_world_diff_at(shoal_world *a, shoal_world *b, shoal_difference_fn visit,
                                     void *user, const char *site);

/** See shoal_world_snapshot() and shoal_world_export(). */
SHOAL_API shoal_status shoal_world_snapshot_at(shoal_world *world, shoal_snapshot *snapshot,
                                               bool for_storage, const char *site);
/** See shoal_world_restore(). */
SHOAL_API shoal_status shoal_world_restore_at(shoal_world *world, const shoal_snapshot *snapshot,
                                              const char *site);
/** See shoal_world_import(). */
SHOAL_API shoal_status shoal_world_import_at(shoal_world *world, const void *bytes, size_t size,
                                             const char *site);
/** Judges the first `size` bytes of a longer export, between frames. It reports and returns
 * ::SHOAL_ERROR_BAD_SAVE if they hold a fault or are a whole export already, and like an import,
 * can run into the world's limits or out of memory. The macro is shoal_world_check_prefix(). */
SHOAL_API shoal_status shoal_world_check_prefix_at(shoal_world *world, const void *bytes,
                                                   size_t size, const char *site);
/** See shoal_world_merge(). */
SHOAL_API shoal_status shoal_world_merge_at(shoal_world *world, shoal_world *from,
                                            shoal_entity *entities, size_t count, const char *site);

SHOAL_END_C

#endif
