/** @file
 * Save files: an export of a world, compressed and checksummed. Link `shoal::save`.
 * docs/save-format.md describes them.
 */
#ifndef SHOAL_SAVE_H
#define SHOAL_SAVE_H

#include "shoal/snapshot.h"

/** The most bytes that a save may unpack to. */
#define SHOAL_MAX_SAVE_BYTES ((uint64_t)1 << 36)

SHOAL_BEGIN_C

/** Writes the world to a file, between frames. Whatever happens, the path holds either all of the
 * old file or all of the new. It follows symbolic links, refuses a read-only file, and removes from
 * the folder the temporary files of saves that crashed. */
SHOAL_API shoal_status shoal_world_save(shoal_world *world, const char *path);

/** Replaces the world's state by a file's, or changes nothing. Register components and add
 * systems first: see shoal_world_import(). */
SHOAL_API shoal_status shoal_world_load(shoal_world *world, const char *path);

/** Whether the file starts as a save does. Any thread. */
SHOAL_API bool shoal_is_save_file(const char *path);

SHOAL_END_C

#endif
