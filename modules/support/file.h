/* Opening and reading files, for the modules. */
#ifndef SH_FILE_H
#define SH_FILE_H

#include "support/text.h"
#include "support/vector.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <sys/stat.h>

#if !defined(_WIN32)
#include <fcntl.h>
#include <unistd.h>

/* Takes what open() returned, and returns the same file under a number past standard error's. */
static inline int above_standard_streams(int handle) {
    if (handle < 0 || handle > STDERR_FILENO)
        return handle;
    int moved = fcntl(handle, F_DUPFD_CLOEXEC, STDERR_FILENO + 1), error = errno;
    close(handle);
    errno = error;
    return moved;
}
#endif

/* Fills an empty vector, or says in `*why` what went wrong. It reports nothing. */
static inline shoal_status read_whole_file(shoal_allocator allocator, const char *path, size_t most,
                                           byte_vector *bytes, const char **why) {
    struct stat status;
    *why = stat(path, &status)                    ? strerror(errno)
           : (status.st_mode & S_IFMT) != S_IFREG ? "it is not a regular file"
                                                  : NULL;
    if (*why)
        return SHOAL_ERROR_FILE;
    *why = "it is larger than the limit for such files";
    if ((uint64_t)status.st_size > most)
        return SHOAL_ERROR_LIMIT;
    *why = "out of memory";
    if (!vector_reserve(allocator, *bytes, (size_t)status.st_size + 1))
        return SHOAL_ERROR_OUT_OF_MEMORY;
    FILE *file = fopen(path, "rb");
    if (file)
        bytes->count = fread(bytes->items, 1, (size_t)status.st_size, file);
    *why = !file || ferror(file) ? strerror(errno) : NULL;
    if (file)
        fclose(file);
    return *why ? SHOAL_ERROR_FILE : SHOAL_OK;
}

/* Reads the first `size` bytes of a regular file, and returns how many there were. */
static inline size_t read_start(const char *path, char *start, size_t size) {
    struct stat status;
    FILE *file = path && stat(path, &status) == 0 && (status.st_mode & S_IFMT) == S_IFREG
                     ? fopen(path, "rb")
                     : NULL;
    size_t length = file ? fread(start, 1, size, file) : 0;
    if (file)
        fclose(file);
    return length;
}

/* Null, with errno, on failure. If the program was started with a standard stream closed, the file
 * would take its number and get all that is printed there; so it moves to a higher one. */
static inline FILE *open_to_write(const char *path) {
#if defined(_WIN32)
    return fopen(path, "wb"); /* The C runtime keeps the first three numbers taken. */
#else
    int handle = above_standard_streams(open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666));
    FILE *file = handle < 0 ? NULL : fdopen(handle, "wb");
    if (handle >= 0 && !file)
        close(handle);
    return file;
#endif
}

#endif
