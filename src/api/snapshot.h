/* Snapshots, which are taken of a world or put together from a history. */
#ifndef SH_API_SNAPSHOT_H
#define SH_API_SNAPSHOT_H

#include "persist/persist.h"

struct shoal_snapshot {
    sh_heap heap;
    sh_bytes bytes;
    sh_map type_numbers;

    /* These tell the world that it was taken from which entities and events are the same. */
    uintptr_t world;
    uint64_t born_ns;
    sh_births births;
    sh_streaks timelines;
};

/* Empties it, and returns where to write its image. */
sh_image_output sh_begin_snapshot(shoal_snapshot *snapshot, const shoal_world *world,
                                  bool for_storage);

/* Reports if writing has `failed`, and then leaves it empty. */
shoal_status sh_end_snapshot(shoal_snapshot *snapshot, shoal_world *world, bool failed,
                             const char *site);

#endif
