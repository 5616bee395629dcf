/* Growable arrays. Zeroed is empty. The macros take the array itself, and evaluate it twice. */
#ifndef SH_ARRAY_H
#define SH_ARRAY_H

#include "base/heap.h"

#define SH_ARRAY(T)             \
    struct {                    \
        T *items;               \
        size_t count, capacity; \
    }

typedef SH_ARRAY(char) sh_bytes;

/* Makes room for `total` items. False, with the array unchanged, if there is no memory. */
#define sh_reserve(heap, array, total)         \
    (SH_LIKELY((total) <= (array).capacity) || \
     sh_array_grow(heap, &(array), total, sizeof *(array).items))

/* Appends an item. False if there is no memory. */
#define sh_push(heap, array, ...)                  \
    (sh_reserve(heap, array, (array).count + 1) && \
     ((array).items[(array).count] = (__VA_ARGS__), ++(array).count))

#define sh_array_free(heap, array) sh_array_resize(heap, &(array), 0, sizeof *(array).items)

/* Gives back spare capacity, if a smaller block can be had. */
#define sh_array_fit(heap, array) \
    sh_array_resize(heap, &(array), (array).count, sizeof *(array).items)

/* Gives back spare capacity only if most of the array is spare. */
#define sh_array_slim(heap, array) \
    ((array).capacity > 4 * (array).count + 64 ? (void)sh_array_fit(heap, array) : (void)0)

#define sh_used_bytes(array) ((array).count * sizeof *(array).items)
#define sh_held_bytes(array) ((array).capacity * sizeof *(array).items)

/* Makes an array that lives in an arena empty again, before the arena is reset. */
#define sh_array_forget(array) memset(&(array), 0, sizeof(array))

#define sh_last(array) ((array).items[(array).count - 1])

/* Loops a pointer `item` to T over the array. */
#define sh_for(T, item, array) \
    for (T *item = (array).items; item && item != (array).items + (array).count; item++)

bool sh_array_grow(sh_heap *heap, void *array, size_t total, size_t item_size);
bool sh_array_resize(sh_heap *heap, void *array, size_t capacity, size_t item_size);

#endif
