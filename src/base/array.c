#include "base/array.h"

/* Every SH_ARRAY has the layout of sh_bytes, and is reached through memcpy to keep that legal. */

bool sh_array_resize(sh_heap *heap, void *array, size_t capacity, size_t item_size) {
    sh_bytes old;
    memcpy(&old, array, sizeof old);
    if (capacity == old.capacity)
        return true;
    sh_bytes resized = {NULL, SH_MIN(old.count, capacity), capacity};
    if (capacity) {
        if (capacity > SIZE_MAX / item_size)
            return false;
        resized.items = sh_allocate(heap, capacity * item_size);
        if (!resized.items)
            return false;
        if (resized.count)
            memcpy(resized.items, old.items, resized.count * item_size);
    }
    sh_release(heap, old.items, old.capacity * item_size);
    memcpy(array, &resized, sizeof resized);
    return true;
}

bool sh_array_grow(sh_heap *heap, void *array, size_t total, size_t item_size) {
    sh_bytes old;
    memcpy(&old, array, sizeof old);
    return sh_array_resize(heap, array, SH_MAX(total, SH_MAX(2 * old.capacity, 4)), item_size);
}
