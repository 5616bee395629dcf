/* The flat form of a program's declaration, which is all that a world keeps and a save holds.
 * Nested structs are spelt out as fields, what a C++ constructor gives becomes defaults, and ranges
 * and help are set apart. So nothing in it leads to the program's code, but the padding's probe. */
#ifndef SH_FLATTEN_H
#define SH_FLATTEN_H

#include "store/type.h"

typedef struct sh_flat_declaration {
    shoal_type type;    /* It may still be unsound. */
    shoal_field *notes; /* The offset, help and range of each field. */
    size_t field_count; /* Length of `notes`: zero if the declaration was flat already. */

    const char *fault, *member; /* After a failure that was not for lack of memory. */
    void *block;
    size_t bytes;
} sh_flat_declaration;

/* It reports nothing. The result needs finishing whatever the status, and points into `declared`.
 */
shoal_status sh_flatten(sh_heap *heap, const shoal_type *declared, sh_flat_declaration *flat);
void sh_flat_declaration_finish(sh_heap *heap, sh_flat_declaration *flat);

#endif
