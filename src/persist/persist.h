/* A whole world as an image, a hash or one side of a diff: the store, with the clock and systems.
 */
#ifndef SH_PERSIST_H
#define SH_PERSIST_H

#include "snapshot/compare.h"
#include "snapshot/image.h"
#include "system/world.h"

enum { SH_IMAGE_VERSION = 1 };

/* The flags of a system in an image. */
enum { SH_SYSTEM_ENABLED = 1, SH_SYSTEM_RUNNING = 2 };

void sh_write_world(sh_image_output *out, shoal_world *world);

/* All or nothing, and reports. Bytes that are not trusted are checked only as far as reading them
 * safely takes; the result must be validated. */
shoal_status sh_read_world(shoal_world *world, const void *bytes, size_t size, bool trusted,
                           sh_origin origin);

uint64_t sh_hash_world(shoal_world *world);
void sh_diff_worlds(sh_differ *differ, shoal_world *a, shoal_world *b);

#endif
