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

/** Writes the world to a file. Whatever happens, the path holds all of the old file or all of the
 * new. It follows symbolic links, and removes from the folder the temporary files of saves that
 * crashed. It fails with ::SHOAL_ERROR_FILE for a path that is read-only or cannot be written, past
 * ::SHOAL_MAX_SAVE_BYTES, or without memory. Main thread, between frames. */
SHOAL_API shoal_status shoal_world_save(shoal_world *world, const char *path);

/** Replaces the world's state by a save's, as shoal_world_import_at() does, so register components
 * and add systems first. It changes nothing if it fails, as with ::SHOAL_ERROR_FILE for a file that
 * cannot be read, or ::SHOAL_ERROR_BAD_SAVE for one that is damaged, too new or no save. Main
 * thread, between frames. */
SHOAL_API shoal_status shoal_world_load(shoal_world *world, const char *path);

/** Returns whether the file starts as a save does; false, with no report, if it cannot be read. Any
 * thread. */
SHOAL_API bool shoal_is_save_file(const char *path);

SHOAL_END_C

#endif
