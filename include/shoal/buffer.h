/** @file
 * Views of dynamic buffers: the growable arrays that SHOAL_BUFFER() components give each entity.
 */
#ifndef SHOAL_BUFFER_H
#define SHOAL_BUFFER_H

#include "shoal/diagnostics.h"
#include "shoal/type.h"

/** A view of one entity's array. It is good until the next structural change, the end of the job's
 * callback, or a resize through another view. If the entity lacks the buffer, or the view was
 * refused, it is empty and `exists` is false. */
typedef struct shoal_buffer {
    size_t count;         /**< Items in the array. */
    bool exists;          /**< Whether the entity has this buffer. */
    uint64_t private_[8]; /**< For the library's use only. */
} shoal_buffer;

/** The items of a ::shoal_buffer, as `const T *`: see shoal_items_at(). */
#define shoal_items(buffer, T) \
    SHOAL_CAST(const T *, shoal_items_at(buffer, SHOAL_TYPE(T), SHOAL_HERE))
/** The items of a writable view, as `T *`: see shoal_edit_items_at(). */
#define shoal_edit_items(buffer, T) \
    SHOAL_CAST(T *, shoal_edit_items_at(buffer, SHOAL_TYPE(T), SHOAL_HERE))
/** Appends one item, given as a value, to a writable view: see shoal_buffer_append_at(). */
#define shoal_buffer_append(buffer, T, ...) \
    shoal_buffer_append_at(buffer, SHOAL_TYPE(T), SHOAL_VALUE(T, __VA_ARGS__), SHOAL_HERE)
/** Inserts one item, given as a value, into a writable view: see shoal_buffer_insert_at(). */
#define shoal_buffer_insert(buffer, index, T, ...) \
    shoal_buffer_insert_at(buffer, index, SHOAL_TYPE(T), SHOAL_VALUE(T, __VA_ARGS__), SHOAL_HERE)
/** Removes `count` items from `index` on: see shoal_buffer_remove_at(). */
#define shoal_buffer_remove(buffer, index, count) \
    shoal_buffer_remove_at(buffer, index, count, SHOAL_HERE)
/** Makes room for `count` items in all: see shoal_buffer_reserve_at(). */
#define shoal_buffer_reserve(buffer, count) shoal_buffer_reserve_at(buffer, count, SHOAL_HERE)
/** Sets the length of a writable view: see shoal_buffer_resize_at(). */
#define shoal_buffer_resize(buffer, count) shoal_buffer_resize_at(buffer, count, SHOAL_HERE)

SHOAL_BEGIN_C

/** Returns the items of a view and refreshes its `count`. They are good while the view is, until
 * the array is resized. It returns null and sets `count` to zero if the buffer does not exist, and
 * with an error, if the view is stale or of another type. On the thread that got the view. */
SHOAL_API const void *shoal_items_at(shoal_buffer *buffer, const shoal_type *type,
                                     const char *site);
/** Returns the items of a writable view and refreshes its `count`. They are good while the view is,
 * until the array is resized. It returns null and sets `count` to zero if the buffer does not
 * exist, and with an error, if the view is read-only, stale or of another type. On the thread that
 * got the view. */
SHOAL_API void *shoal_edit_items_at(shoal_buffer *buffer, const shoal_type *type, const char *site);
/** Copies `item` to the end of a writable view's array, which may move the items. It fails if the
 * view is read-only, stale or of another type, if the buffer does not exist, or if it cannot grow;
 * in a job, that last also fails the frame. On the thread that got the view. */
SHOAL_API shoal_status shoal_buffer_append_at(shoal_buffer *buffer, const shoal_type *type,
                                              const void *item, const char *site);
/** Sets the length of a writable view's array, which may move the items. New items take the
 * default. It fails if the view is read-only or stale, if the buffer does not exist, or if it
 * cannot grow; in a job, that last also fails the frame. On the thread that got the view. */
SHOAL_API shoal_status shoal_buffer_resize_at(shoal_buffer *buffer, size_t count, const char *site);

/** Copies `item` to position `index` of a writable view's array, and moves the later items up. It
 * fails as shoal_buffer_append_at() does, or if `index` is past the length. On the thread that got
 * the view. */
SHOAL_API shoal_status shoal_buffer_insert_at(shoal_buffer *buffer, size_t index,
                                              const shoal_type *type, const void *item,
                                              const char *site);

/** Removes `count` items from position `index` of a writable view's array, and moves the later ones
 * down. It fails if the view is read-only or stale, if the buffer does not exist, or if the items
 * reach past its end. On the thread that got the view. */
SHOAL_API shoal_status shoal_buffer_remove_at(shoal_buffer *buffer, size_t index, size_t count,
                                              const char *site);

/** Makes room for `count` items in all, which may move the items. Until the next structural change,
 * growing up to that length cannot fail and moves none. It fails as shoal_buffer_resize_at() does.
 * On the thread that got the view. */
SHOAL_API shoal_status shoal_buffer_reserve_at(shoal_buffer *buffer, size_t count,
                                               const char *site);

SHOAL_END_C

#endif
