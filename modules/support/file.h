/* Opening and reading files, and writing JSON by hand, for the modules. */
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

/* Up to `most` bytes of anything, as a valid JSON string. */
static inline void put_json_string(FILE *file, const char *text, size_t most) {
    const unsigned char *at = (const unsigned char *)text;
    fputc('"', file);
    for (size_t length; most && *at; at += length, most -= length) {
        length = utf8_length(at, most);
        if (!length || is_control_code(at) || *at == '"' || *at == '\\')
            fprintf(file, "\\u%04x", length ? at[length - 1] : 0xFFFD);
        else
            fwrite(at, 1, length, file);
        length += !length;
    }
    fputc('"', file);
}

/* With a decimal point whatever the locale; null for what JSON has no number for. */
static inline void put_json_number(FILE *file, double number, int digits) {
    char text[48] = "null";
    if (isfinite(number))
        snprintf(text, sizeof text, "%.*g", digits, number);
    bool pointed = false;
    for (const char *at = text; *at; at++) {
        bool plain = strchr("0123456789+-enul", *at);
        if (plain || !pointed)
            fputc(plain ? *at : '.', file);
        pointed |= !plain;
    }
}

#endif
