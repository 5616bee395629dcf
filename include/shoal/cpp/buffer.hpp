/** @file
 * A dynamic buffer as a container.
 */
#ifndef SHOAL_CPP_BUFFER_HPP
#define SHOAL_CPP_BUFFER_HPP

#include "shoal/cpp/declare.hpp"

namespace shoal {

/** A view of one entity's dynamic buffer, good for as long as a ::shoal_buffer is. With a const `T`
 * it only reads. As a parameter, it requires the buffer and gives each row's. */
template <typename T> class buffer : public span<T> {
  public:
    /** Wraps a view from the C API. Reports name `where`. */
    buffer(shoal_buffer view, const char *where) noexcept : view_(view), where_(where) {
        refreshed(SHOAL_OK);
    }

    /** Whether the entity has the buffer. */
    explicit operator bool() const noexcept {
        return view_.exists;
    }

    /** Appends an item: see shoal_buffer_append_at(). */
    shoal_status push_back(T item) noexcept {
        return refreshed(
            shoal_buffer_append_at(writable(), type_of<T>(), detail::address_of(item), where_));
    }
    /** Inserts an item at `index`: see shoal_buffer_insert_at(). */
    shoal_status insert(size_t index, T item) noexcept {
        return refreshed(shoal_buffer_insert_at(writable(), index, type_of<T>(),
                                                detail::address_of(item), where_));
    }
    /** Removes `count` items from `index` on: see shoal_buffer_remove_at(). */
    shoal_status erase(size_t index, size_t count = 1) noexcept {
        return refreshed(shoal_buffer_remove_at(writable(), index, count, where_));
    }
    /** Makes room for `count` items in all: see shoal_buffer_reserve_at(). */
    shoal_status reserve(size_t count) noexcept {
        return refreshed(shoal_buffer_reserve_at(writable(), count, where_));
    }
    /** Sets the length. New items take the default: see shoal_buffer_resize_at(). */
    shoal_status resize(size_t count) noexcept {
        return refreshed(shoal_buffer_resize_at(writable(), count, where_));
    }
    /** Removes every item. */
    shoal_status clear() noexcept {
        return resize(0);
    }

  private:
    shoal_buffer *writable() noexcept {
        static_assert(!std::is_const_v<T>,
                      "this view only reads; use a shoal::buffer of a type that is not const");
        return &view_;
    }

    /* A change may have moved the items. */
    shoal_status refreshed(shoal_status status) noexcept {
        T *items = nullptr;
        if constexpr (std::is_const_v<T>)
            items = static_cast<T *>(shoal_items_at(&view_, type_of<T>(), where_));
        else
            items = static_cast<T *>(shoal_edit_items_at(&view_, type_of<T>(), where_));
        static_cast<span<T> &>(*this) = {items, view_.count};
        return status;
    }

    shoal_buffer view_;
    const char *where_;
};

} // namespace shoal

#endif
