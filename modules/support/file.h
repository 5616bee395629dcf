/* Reading whole files, and writing JSON by hand, for the modules. */
#ifndef SH_FILE_H
#define SH_FILE_H

#include "support/vector.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <sys/stat.h>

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

/* The length of the well-formed UTF-8 character at `text`, or zero. */
static inline size_t utf8_length(const unsigned char *text, size_t left) {
    size_t length = *text < 0x80   ? 1
                    : *text < 0xC2 ? 0
                    : *text < 0xE0 ? 2
                    : *text < 0xF0 ? 3
                    : *text < 0xF5 ? 4
                                   : 0;
    if (length > left)
        return 0;
    for (size_t i = 1; i < length; i++)
        if ((text[i] & 0xC0) != 0x80)
            return 0;
    bool forbidden =
        length > 2 && ((*text == 0xE0 && text[1] < 0xA0) || (*text == 0xED && text[1] > 0x9F) ||
                       (*text == 0xF0 && text[1] < 0x90) || (*text == 0xF4 && text[1] > 0x8F));
    return forbidden ? 0 : length;
}

/* Up to `most` bytes of anything, as a valid JSON string. */
static inline void put_json_string(FILE *file, const char *text, size_t most) {
    const unsigned char *at = (const unsigned char *)text;
    fputc('"', file);
    for (size_t length; most && *at; at += length, most -= length) {
        length = utf8_length(at, most);
        if (!length || *at < ' ' || *at == '"' || *at == '\\')
            fprintf(file, "\\u%04x", length ? *at : 0xFFFD);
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
