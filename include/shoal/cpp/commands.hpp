/** @file
 * Recording structural changes, from jobs or the main thread.
 */
#ifndef SHOAL_CPP_COMMANDS_HPP
#define SHOAL_CPP_COMMANDS_HPP

#include "shoal/cpp/declare.hpp"

namespace shoal {

/** A writer of commands: see commands.h. As a parameter, it is the batch's. */
class commands {
  public:
    /** Wraps one of the world's writers. One that is used only on the main thread can give a type
     * its hooks. */
    commands(const shoal_world *world, shoal_commands *writer, bool on_main_thread = false) noexcept
        : world_(world), writer_(writer), on_main_thread_(on_main_thread) {}

    /** The writer, for the C API. */
    operator shoal_commands *() const noexcept {
        return writer_;
    }

    /** Records making an entity, and returns its placeholder. */
    entity create(site here = {}) const noexcept {
        return shoal_cmd_create_at(writer_, here.in(world_));
    }
    /** Records cloning `source` and its descendants, and returns the root's placeholder. */
    entity instantiate(entity source, site here = {}) const noexcept {
        return shoal_cmd_instantiate_at(writer_, source, here.in(world_));
    }
    /** Returns a placeholder for the clone of `part` within `instance`. */
    entity child(entity instance, entity part, site here = {}) const noexcept {
        return shoal_cmd_child_at(writer_, instance, part, here.in(world_));
    }
    /** Records destroying an entity and its descendants. */
    void destroy(entity target, site here = {}) const noexcept {
        shoal_cmd_destroy_at(writer_, target, here.in(world_));
    }

    /** Records adding `T` at its default, or keeping the one that is there. */
    template <typename T> void add(entity target, site here = {}) const noexcept {
        add_from<T>(target, nullptr, here.in(world_));
    }
    /** Records adding or overwriting `T`. */
    template <typename T> void add(entity target, T value, site here = {}) const noexcept {
        add_from<T>(target, detail::address_of(value), here.in(world_));
    }
    /** Records adding or overwriting a `T` that is made from the arguments. */
    template <typename T, typename... Arguments>
    void emplace(entity_at at, Arguments &&...arguments) const {
        add<T>(at.target, detail::make<T>(std::forward<Arguments>(arguments)...), at.where);
    }
    /** Records overwriting a `T` that the entity must have. */
    template <typename T> void set(entity target, T value, site here = {}) const noexcept {
        shoal_cmd_set_at(writer_, target, type_of<T>(), detail::address_of(value), 1,
                         here.in(world_));
    }
    /** Records appending an item to a dynamic buffer. */
    template <typename T> void append(entity target, T item, site here = {}) const noexcept {
        shoal_cmd_append_at(writer_, target, type_of<T>(), detail::address_of(item), 1,
                            here.in(world_));
    }
    /** Records removing `T`. */
    template <typename T> void remove(entity target, site here = {}) const noexcept {
        shoal_cmd_remove_at(writer_, target, type_of<T>(), here.in(world_));
    }
    /** Records switching enableable `T` on or off. */
    template <typename T> void enable(entity target, bool on, site here = {}) const noexcept {
        shoal_cmd_enable_at(writer_, target, type_of<T>(), on, here.in(world_));
    }
    /** Records making `target` the last child of `parent`, or a root. */
    void set_parent(entity target, entity parent, site here = {}) const noexcept {
        shoal_cmd_set_parent_at(writer_, target, parent, here.in(world_));
    }

  private:
    template <typename T>
    void add_from(entity target, const void *value, const char *where) const noexcept {
        if (!on_main_thread_ || !detail::give_hooks<T>(const_cast<shoal_world *>(world_), where))
            shoal_cmd_add_at(writer_, target, type_of<T>(), value, where);
    }

    const shoal_world *world_;
    shoal_commands *writer_;
    bool on_main_thread_;
};

} // namespace shoal

#endif
