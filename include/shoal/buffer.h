/** @file
 * Views of dynamic buffers: the growable arrays that SHOAL_BUFFER() components give each entity.
 */
#ifndef SHOAL_BUFFER_H
#define SHOAL_BUFFER_H

#include "shoal/diagnostics.h"
#include "shoal/type.h"

/** One entity's array. It lasts until the next structural change or the end of the batch, and
 * until the array is resized through another view. A refused or missing one is empty. */
typedef struct shoal_buffer {
    size_t count;         /**< Items in the array. */
    bool exists;          /**< Whether the entity has this buffer. */
    uint64_t private_[8]; /**< The library's. */
} shoal_buffer;

/** The items of a ::shoal_buffer, as `const T *`. */
#define shoal_items(buffer, T) \
    SHOAL_CAST(const T *, shoal_items_at(buffer, SHOAL_TYPE(T), SHOAL_HERE))
/** The items of a writable view, as `T *`. */
#define shoal_edit_items(buffer, T) \
    SHOAL_CAST(T *, shoal_edit_items_at(buffer, SHOAL_TYPE(T), SHOAL_HERE))
/** Appends one item to a writable view. Pointers to its items may go stale. */
#define shoal_buffer_append(buffer, T, ...) \
    shoal_buffer_append_at(buffer, SHOAL_TYPE(T), SHOAL_VALUE(T, __VA_ARGS__), SHOAL_HERE)
/** Sets the length of a writable view. New items take the default. */
#define shoal_buffer_resize(buffer, count) shoal_buffer_resize_at(buffer, count, SHOAL_HERE)

SHOAL_BEGIN_C

/** See shoal_items(). A refusal returns null and empties the view. */
SHOAL_API const void *shoal_items_at(shoal_buffer *buffer, const shoal_type *type,
                                     const char *site);
/** See shoal_edit_items(). A refusal returns null and empties the view. */
SHOAL_API void *shoal_edit_items_at(shoal_buffer *buffer, const shoal_type *type, const char *site);
/** See shoal_buffer_append(). */
SHOAL_API shoal_status shoal_buffer_append_at(shoal_buffer *buffer, const shoal_type *type,
                                              const void *item, const char *site);
/** See shoal_buffer_resize(). */
SHOAL_API shoal_status shoal_buffer_resize_at(shoal_buffer *buffer, size_t count, const char *site);

SHOAL_END_C

#endif
