/* Interned strings: one copy of each, which lasts as long as the table. Zeroed is empty. */
#ifndef SH_INTERN_H
#define SH_INTERN_H

#include "base/array.h"
#include "base/map.h"

typedef struct sh_strings {
    SH_ARRAY(char *) all;
    sh_map by_hash;
} sh_strings;

/* The table's copy of `text`, or null if there is no memory. */
const char *sh_intern(sh_heap *heap, sh_strings *strings, const char *text);

/* Replaces *text, unless it is null, by the table's copy. False if there is no memory. */
bool sh_keep(sh_heap *heap, sh_strings *strings, const char **text);

void sh_strings_free(sh_heap *heap, sh_strings *strings);

/* For a string outside any table: frees *own, and puts a copy of `text` there. Either may be null.
 * False, with nothing changed, if there is no memory. */
bool sh_replace_text(sh_heap *heap, const char **own, const char *text);

#endif
