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

shoal_buffer sh_make_view(sh_view view);

#endif
