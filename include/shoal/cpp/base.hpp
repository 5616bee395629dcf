/** @file
 * What every part of shoal.hpp needs: handles, the caller's line, and arrays that the world lends.
 */
#ifndef SHOAL_CPP_BASE_HPP
#define SHOAL_CPP_BASE_HPP

#include "shoal/binding.h"
#include "shoal/shoal.h"

#include <typeindex> // The lightest header that declares std::hash.

/** Whether two handles are the same. */
constexpr bool operator==(shoal_entity a, shoal_entity b) noexcept {
    return a.bits == b.bits;
}

/** Whether two handles differ. */
constexpr bool operator!=(shoal_entity a, shoal_entity b) noexcept {
    return a.bits != b.bits;
}

/** An order of handles, for sorted containers. */
constexpr bool operator<(shoal_entity a, shoal_entity b) noexcept {
    return a.bits < b.bits;
}

/** @cond */
template <> struct std::hash<shoal_entity> {
    size_t operator()(shoal_entity entity) const noexcept {
        return static_cast<size_t>(entity.bits ^ entity.bits >> 32);
    }
};
/** @endcond */

/** The C++ interface. */
namespace shoal {

/** A handle to an entity. */
using entity = shoal_entity;

/** The null entity. */
constexpr entity null{0};

/** The line that reports name. As a default argument, it is the caller's. A function of your own
 * can take one in the same way and pass it on. */
class site {
    /* Since this comes first, no braced value can be taken for a site. */
    struct only_by_default {};

  public:
    /** The line that this is written on, or that of the call whose default it is. */
    constexpr site(only_by_default /* unused */ = {}, const char *file = __builtin_FILE(),
                   int line = __builtin_LINE()) noexcept
        : file_(file), line_(line) {}

    /** The text for a function of the C API, which lasts as long as the world. */
    const char *in(const shoal_world *world) const noexcept {
        return shoal_site_of(world, file_, line_);
    }

  private:
    const char *file_;
    int line_;
};

/** An entity and the caller's line, for functions whose last arguments are a pack. */
struct entity_at {
    /** Converts from an entity where the call is written. */
    constexpr entity_at(entity handle, site here = {}) noexcept : target(handle), where(here) {}

    entity target; /**< The entity. */
    site where;    /**< The caller's line. */
};

/** An array that belongs to the world. */
template <typename T> class span {
  public:
    /** The `count` items at `items`. */
    constexpr span(T *items = nullptr, size_t count = 0) noexcept : items_(items), count_(count) {}

    /** The first item. */
    constexpr T *begin() const noexcept {
        return items_;
    }
    /** The end of the items. */
    constexpr T *end() const noexcept {
        return items_ + count_;
    }
    /** The first item. */
    constexpr T *data() const noexcept {
        return items_;
    }
    /** How many items there are. */
    constexpr size_t size() const noexcept {
        return count_;
    }
    /** Whether there are none. */
    constexpr bool empty() const noexcept {
        return count_ == 0;
    }
    /** An item, unchecked. */
    constexpr T &operator[](size_t index) const noexcept {
        return items_[index];
    }

  private:
    T *items_;
    size_t count_;
};

} // namespace shoal

#endif
