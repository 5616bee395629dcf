/* Replacing a file so that a crash leaves either the old one or the new.
 *
 * The bytes go to a temporary file in the same folder, which its writer holds locked until it has
 * been renamed. So one that nobody holds is left from a crash, and the next writer removes it.
 */
#ifndef SH_ATOMIC_FILE_H
#define SH_ATOMIC_FILE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Whether a file of `size` bytes, whose first `length` are at `start`, was written only in part. */
typedef bool (*unfinished_fn)(const void *start, size_t length, uint64_t size);

/* Replaces the file that `path` leads to, and flushes it to the disk. `bytes` start with a magic
 * number of eight bytes, by which leftovers are known. Returns zero or an errno value, which is
 * EINVAL for what is not a regular file. */
int sh_replace_file(const char *path, const void *bytes, size_t size, unfinished_fn is_unfinished);

#endif
