/* The views of dynamic buffers that users hold. */
#ifndef SH_VIEW_H
#define SH_VIEW_H

#include "shoal/buffer.h"
#include "store/buffer.h"

typedef struct sh_view {
    const sh_store *store;
    sh_buffer *buffer; /* Null where there is none. */
    const sh_type *type;
    const shoal_type *declared;
    const char *system; /* With `order`, the origin of its reports. */
    uint64_t order;
    uint64_t operations; /* The store's, when the view was made. */
    bool writable;
} sh_view;

/* A job makes one for each row. It is written word by word, since copying it whole would have to
 * wait for the narrower stores that had just made it. */
static SH_ALWAYS_INLINE shoal_buffer sh_make_view(sh_view view) {
    return (shoal_buffer){view.buffer ? view.buffer->count : 0,
                          view.buffer != NULL,
                          {(uintptr_t)view.store, (uintptr_t)view.buffer, (uintptr_t)view.type,
                           (uintptr_t)view.declared, (uintptr_t)view.system, view.order,
                           view.store->operations, view.writable}};
}

#endif
