/** @file
 * The types that a lambda may take besides components. Each stands for terms of its query.
 */
#ifndef SHOAL_CPP_PARAMETERS_HPP
#define SHOAL_CPP_PARAMETERS_HPP

#include "shoal/cpp/buffer.hpp"

namespace shoal {

/** Requires each `T`. */
template <typename... T> struct with {};
/** Requires each `T` to be absent, or switched off. */
template <typename... T> struct without {};
/** Requires each enableable `T` to be there, and switched off. */
template <typename... T> struct switched_off {};
/** Requires at least one `T`. Take pointers to read them. */
template <typename... T> struct any_of {};
/** Requires each `T`, and skips the batches in which none has changed since the system last ran. */
template <typename... T> struct changed {};

/** A value that the world lends for reading. It acts as a pointer. */
template <typename T> class borrowed {
  public:
    /** Points to `value`, which may be null. */
    constexpr explicit borrowed(const T *value) noexcept : value_(value) {}

    /** The value. */
    constexpr const T &operator*() const noexcept {
        return *value_;
    }
    /** A member of the value. */
    constexpr const T *operator->() const noexcept {
        return value_;
    }
    /** Whether there is a value. */
    constexpr explicit operator bool() const noexcept {
        return value_ != nullptr;
    }

  private:
    const T *value_;
};

/** Requires and reads singleton `T`. */
template <typename T> struct singleton : borrowed<T> { using borrowed<T>::borrowed; };
/** Reads singleton `T`, and is empty if there is none. */
template <typename T> struct optional_singleton : borrowed<T> { using borrowed<T>::borrowed; };
/** Requires and reads shared component `T`. */
template <typename T> struct shared : borrowed<T> { using borrowed<T>::borrowed; };
/** In a reaction, the row's `T` as the last run saw it; empty for a row that has entered. */
template <typename T> struct old : borrowed<T> { using borrowed<T>::borrowed; };
/** Makes the system's job run once for each event `T`, in place of each row. */
template <typename T> struct event : borrowed<T> { using borrowed<T>::borrowed; };

/** Makes the system a reader of event `T`, and gives those since its last run. */
template <typename T> struct events : span<const T> {
    /** Wraps what the C API gave. */
    explicit events(shoal_events given) noexcept
        : span<const T>(static_cast<const T *>(given.items), given.count), lost(given.lost) {}

    uint64_t lost; /**< How many before these the reader has missed. */
};

/** Requires enableable `T` in either state, and reads or writes the row's switch like a `bool`. */
template <typename T> class toggle {
  public:
    /** Stands for the switch at `on`. */
    explicit toggle(bool *on) noexcept : on_(on) {}

    /** Whether it is on. */
    operator bool() const noexcept {
        return *on_;
    }
    /** Switches it. */
    toggle &operator=(bool on) noexcept {
        *on_ = on;
        return *this;
    }

  private:
    bool *on_;
};

/** The batch that the row is in. It converts to a ::shoal_batch for the C API. */
class batch {
  public:
    /** Wraps a batch. Reports name `where`. */
    batch(shoal_batch *handle, const char *where) noexcept : handle_(handle), where_(where) {}

    /** The batch, for the C API. */
    operator shoal_batch *() const noexcept {
        return handle_;
    }
    /** Whether any entity is alive. */
    bool alive(entity target) const noexcept {
        return shoal_alive(shoal_batch_world(handle_), target);
    }
    /** Makes the random numbers that follow depend on an entity: see shoal_seed_random(). */
    void seed(entity source) const noexcept {
        shoal_seed_random(handle_, source);
    }
    /** The batch's next random number: see shoal_random(). */
    uint32_t random() const noexcept {
        return shoal_random(handle_);
    }
    /** The same, scaled to lie from `low` to `high`. */
    float random(float low, float high) const noexcept {
        return shoal_random_between(handle_, low, high);
    }

  protected:
    shoal_batch *handle_; /**< The batch. */
    const char *where_;   /**< The line that gave the lambda. */
};

/** Reaches `T` on any entity. Unless `T` is const it writes, and the system must be serial or
 * disjoint. */
template <typename T> class lookup : batch {
  public:
    using batch::batch;

    /** The entity's `T`, or null if it is dead or has none. */
    T *operator()(entity target) const noexcept {
        if constexpr (std::is_const_v<T>)
            return static_cast<T *>(shoal_lookup_at(handle_, target, type_of<T>(), where_));
        else
            return static_cast<T *>(shoal_lookup_write_at(handle_, target, type_of<T>(), where_));
    }
    /** The entity's dynamic buffer of `T`. */
    buffer<T> items(entity target) const noexcept {
        return {shoal_lookup_buffer_at(handle_, target, type_of<T>(), where_), where_};
    }
    /** Whether the entity has `T`, and it is not switched off. */
    bool enabled(entity target) const noexcept {
        return shoal_lookup_enabled_at(handle_, target, type_of<T>(), where_);
    }
    /** Switches the entity's `T` on or off. Returns false if it is dead or has none. */
    bool enable(entity target, bool on) const noexcept {
        static_assert(!std::is_const_v<T>,
                      "this lookup only reads; use one of a type that is not const");
        return shoal_lookup_enable_at(handle_, target, type_of<T>(), on, where_);
    }
};

/** Finds the entities whose `T` links to another. */
template <typename T> class sources : batch {
  public:
    using batch::batch;

    /** Those that link to `target`, in the order of their slots. */
    span<const entity> operator()(entity target) const noexcept {
        shoal_entities found = shoal_lookup_sources_at(handle_, target, type_of<T>(), where_);
        return {found.items, found.count};
    }
};

/** Lets the job emit event `T`. */
template <typename T> class emitter : batch {
  public:
    using batch::batch;

    /** Emits one. */
    void operator()(const T &value) const noexcept {
        shoal_batch_emit_at(handle_, type_of<T>(), detail::address_of(value), where_);
    }
};

} // namespace shoal

#endif
