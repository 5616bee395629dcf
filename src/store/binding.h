/* Taking a type's defaults and former names from the declaration that the program uses. */
#ifndef SH_BINDING_H
#define SH_BINDING_H

#include "store/type.h"

/* The last clause of every world's own copy of a declaration holds this. */
enum { SH_COPY_MARK = 0x434F5059 };

/* Binds the type unless it is bound, and warns of what will be ignored. False without memory. */
bool sh_bind_type(const sh_types *types, sh_reporter *reporter, sh_origin origin, sh_type *type,
                  const shoal_type *declared);
void sh_free_revisions(sh_heap *heap, struct sh_revision *revision);

#endif
