/** @file
 * Stopping exceptions before they reach the library, which is C and cannot be unwound.
 */
#ifndef SHOAL_CPP_BOUNDARY_HPP
#define SHOAL_CPP_BOUNDARY_HPP

#include "shoal/cpp/base.hpp"

/** @cond */
#if defined(__cpp_exceptions) || defined(_CPPUNWIND)
#define SHOAL_HAS_EXCEPTIONS_
#include <cstdio>
#include <exception>
#endif

namespace shoal::detail {

#ifdef SHOAL_HAS_EXCEPTIONS_
/* It is called from a handler, and reports the exception that is being handled. */
inline void report_exception(const shoal_world *world, const char *where) noexcept {
    char message[400] = "the callback threw something that is no std::exception";
    try {
        throw;
    } catch (const std::exception &thrown) {
        std::snprintf(message, sizeof message, "the callback threw: %s", thrown.what());
    } catch (...) {
    }
    shoal_report_at(world, SHOAL_ERROR_EXCEPTION, message, where);
}

template <typename F>
void call_and_report(const shoal_world *world, const char *where, F &&call) noexcept {
    try {
        call();
    } catch (...) {
        report_exception(world, where);
    }
}

/* Carries an exception across the library, to the caller on the other side. */
class carrier {
  public:
    /* After an exception, it calls nothing more. */
    template <typename F> void call(F &&function) noexcept {
        try {
            if (!held_)
                function();
        } catch (...) {
            held_ = std::current_exception();
        }
    }

    void throw_again() const {
        if (held_)
            std::rethrow_exception(held_);
    }

  private:
    std::exception_ptr held_;
};
#else
template <typename F>
void call_and_report(const shoal_world * /* world */, const char * /* where */, F &&call) noexcept {
    call();
}

class carrier {
  public:
    template <typename F> void call(F &&function) noexcept {
        function();
    }

    void throw_again() const {}
};
#endif

} // namespace shoal::detail
/** @endcond */

namespace shoal {

/** Makes a job that may throw fit for the C API: `desc.run = shoal::guarded<my_job>`. An exception
 * ends that batch, and is reported. */
template <shoal_job_fn Job> void guarded(shoal_batch *batch) noexcept {
    detail::call_and_report(shoal_batch_world(batch), nullptr, [batch] { Job(batch); });
}

/** The same for a callback of a system: `desc.update = shoal::guarded<my_update>`. */
template <shoal_system_fn Callback>
void guarded(shoal_world *world, shoal_system *system) noexcept {
    detail::call_and_report(world, nullptr, [world, system] { Callback(world, system); });
}

} // namespace shoal

#endif
