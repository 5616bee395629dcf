/* Memory for the modules: blocks and growable arrays on a world's allocator, and descriptors. */
#ifndef SH_VECTOR_H
#define SH_VECTOR_H

#include "shoal/world.h"

#include <string.h>

#define VECTOR(T)               \
    struct {                    \
        T *items;               \
        size_t count, capacity; \
    }

typedef VECTOR(char) byte_vector;

/* Zeroed; null if there is no memory. */
static inline void *take_block(shoal_allocator allocator, size_t count, size_t size) {
    if (count > SIZE_MAX / 2 / size)
        return NULL;
    void *block = allocator.allocate(count * size + 1, 16, allocator.user);
    return block ? memset(block, 0, count * size + 1) : NULL;
}

static inline void give_block(shoal_allocator allocator, void *block, size_t count, size_t size) {
    if (block)
        allocator.release(block, count * size + 1, 16, allocator.user);
}

/* Every VECTOR has the layout of byte_vector, and is reached through memcpy to keep that legal. */
static inline bool vector_resize(shoal_allocator allocator, void *vector, size_t capacity,
                                 size_t size) {
    byte_vector old;
    memcpy(&old, vector, sizeof old);
    byte_vector fresh = {capacity ? take_block(allocator, capacity, size) : NULL,
                         capacity ? old.count : 0, capacity};
    if (capacity && !fresh.items)
        return false;
    if (fresh.count)
        memcpy(fresh.items, old.items, old.count * size);
    give_block(allocator, old.items, old.capacity, size);
    memcpy(vector, &fresh, sizeof fresh);
    return true;
}

/* These evaluate their arguments more than once, and are false if there is no memory. */
#define vector_reserve(allocator, vector, total) \
    ((total) <= (vector).capacity ||             \
     vector_resize(allocator, &(vector), (total) + (vector).capacity, sizeof *(vector).items))
#define vector_push(allocator, vector, ...)                   \
    (vector_reserve(allocator, vector, (vector).count + 1) && \
     ((vector).items[(vector).count] = (__VA_ARGS__), ++(vector).count))
#define vector_free(allocator, vector) \
    vector_resize(allocator, &(vector), 0, sizeof *(vector).items)

/* Copies a caller's descriptor of any release into ours. False, and reported, if it is null or sets
 * fields that this release lacks. */
static inline bool read_descriptor(shoal_world *world, void *ours, size_t our_size,
                                   const void *theirs, size_t their_size) {
    bool good = theirs && their_size <= 16 * our_size;
    for (size_t i = our_size; good && i < their_size; i++)
        good = !((const char *)theirs)[i];
    memset(ours, 0, our_size);
    if (good)
        memcpy(ours, theirs, our_size < their_size ? our_size : their_size);
    else
        shoal_report(world, SHOAL_ERROR_ARGUMENT,
                     "the descriptor is null, or uses fields of a later release");
    return good;
}

#endif
