/* Taking a type's defaults, former names, ranges and help from the declaration that the program
 * uses. */
#ifndef SH_BINDING_H
#define SH_BINDING_H

#include "store/flatten.h"

/* The last clause of every world's own copy of a declaration holds this. */
enum { SH_COPY_MARK = 0x434F5059 };

/* Binds the type unless it is bound, and warns of what will be ignored. False without memory. */
bool sh_bind_type(sh_types *types, sh_reporter *reporter, sh_origin origin, sh_type *type,
                  const sh_flat_declaration *flat);
void sh_free_revisions(sh_heap *heap, struct sh_revision *revision);

#endif
