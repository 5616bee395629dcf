#ifndef SH_ATOMIC_FILE_H
#define SH_ATOMIC_FILE_H

#include <stddef.h>

/* Writes a file beside `path`, flushes it to the disk, and renames it over `path`. Returns zero or
 * an errno value. */
int sh_replace_file(const char *path, const void *bytes, size_t size);

#endif
