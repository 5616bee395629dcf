/** @file
 * Systems, groups and barriers: the frame.
 *
 *     Initialization   Begin barrier, systems, End barrier
 *     Simulation       Begin barrier, FixedStep {Begin, systems, End}, systems, End barrier
 *     Presentation     Begin barrier, systems, End barrier
 */
#ifndef SHOAL_SYSTEM_H
#define SHOAL_SYSTEM_H

#include "shoal/job.h"

#define SHOAL_INITIALIZATION "Initialization"            /**< The first group of a frame. */
#define SHOAL_SIMULATION "Simulation"                    /**< The default group. */
#define SHOAL_FIXED_STEP "FixedStep"                     /**< Runs once for each tick. */
#define SHOAL_PRESENTATION "Presentation"                /**< The last group of a frame. */
#define SHOAL_BEGIN_INITIALIZATION "BeginInitialization" /**< A barrier. */
#define SHOAL_END_INITIALIZATION "EndInitialization"     /**< A barrier. */
#define SHOAL_BEGIN_SIMULATION "BeginSimulation"         /**< A barrier. */
#define SHOAL_END_SIMULATION "EndSimulation"             /**< A barrier. */
#define SHOAL_BEGIN_FIXED_STEP "BeginFixedStep"          /**< A barrier. */
#define SHOAL_END_FIXED_STEP "EndFixedStep"              /**< A barrier. */
#define SHOAL_BEGIN_PRESENTATION "BeginPresentation"     /**< A barrier. */
#define SHOAL_END_PRESENTATION "EndPresentation"         /**< A barrier. */

/** A system, group or barrier. It lasts until it is removed. */
typedef struct shoal_system shoal_system;

/** A callback of a system, on the main thread. */
typedef void (*shoal_system_fn)(shoal_world *world, shoal_system *system);

/** What a system is. */
typedef enum shoal_system_kind {
    SHOAL_SYSTEM, /**< Runs its callbacks and its job. */
    SHOAL_GROUP,  /**< Runs its members. */
    SHOAL_BARRIER /**< Plays the buffers recorded for it. */
} shoal_system_kind;

/** Where in its group a system goes. A group's own barriers stay outermost. */
typedef enum shoal_place {
    SHOAL_AS_ADDED, /**< In the order of adding, as far as `before` and `after` allow. */
    SHOAL_FIRST,    /**< Ahead of those. */
    SHOAL_LAST,     /**< Behind them. */
    SHOAL_OPENING   /**< Ahead even of the first: for what they rely on, such as transforms. */
} shoal_place;

/** How to make a system. Strings and queries are copied. */
typedef struct shoal_system_desc {
    const char *name;       /**< Unique in the world, without commas. Required. */
    shoal_system_kind kind; /**< Default: ::SHOAL_SYSTEM. */
    const char *group;      /**< Must exist already. Default: ::SHOAL_SIMULATION. */
    const char *before;     /**< Names in the same group, with commas between. */
    const char *after;      /**< Likewise. */
    shoal_place place;      /**< Default: ::SHOAL_AS_ADDED. */

    shoal_query query; /**< The system is skipped while this, and all it watches, match nothing. */
    shoal_query required; /**< Skipped while this matches nothing, filters and switches aside. */
    bool always;          /**< Run even when `query` and the watched queries match nothing. */

    shoal_job_fn job;    /**< Scheduled over `query` after `update`, with `user` as its data. */
    const char *barrier; /**< Plays the system's commands. Default: the End of its group. */
    uint32_t batch_size; /**< As in ::shoal_job_desc. */
    bool serial;         /**< As in ::shoal_job_desc. */
    bool disjoint;       /**< As in ::shoal_job_desc. */

    shoal_system_fn create;  /**< When it is added. */
    shoal_system_fn start;   /**< Before an update, if it was not running. */
    shoal_system_fn update;  /**< Each time it runs. */
    shoal_system_fn stop;    /**< When it was running, and is skipped or removed. */
    shoal_system_fn destroy; /**< When it is removed. */
    void *user;              /**< For shoal_system_user(). */

    const shoal_type *state;  /**< Described state, which snapshots, saves and hashes cover. */
    const char *changes_with; /**< An existing system; a run of either is "last ran" for both. */
    const char *library;      /**< A name for shoal_world_unbind(). */
} shoal_system_desc;

/** What a system has done. */
typedef struct shoal_system_info {
    const char *name;          /**< Lives as long as the world. */
    shoal_system_kind kind;    /**< As it was added. */
    uint32_t depth;            /**< 0 for the three groups of the frame. */
    bool enabled;              /**< See shoal_system_enable(). */
    uint64_t runs;             /**< Updates. */
    uint64_t skips;            /**< Times that it was passed over. */
    uint64_t update_ns;        /**< On the main thread, with `time_systems`. */
    uint64_t job_ns;           /**< In its jobs on all threads, with `time_systems`. */
    uint64_t commands_played;  /**< That this barrier played, or this system recorded. */
    uint64_t commands_skipped; /**< Likewise. */
} shoal_system_info;

/** Receives a system, valid during the call. */
typedef void (*shoal_system_info_fn)(const shoal_system_info *info, void *user);

/** Adds a system from a ::shoal_system_desc. Null on failure. One that is added during a frame
 * first runs in the next. */
#define shoal_system_add(world, ...) \
    shoal_system_add_at(world, SHOAL_SIZED(__VA_ARGS__), SHOAL_HERE)
/** Returns the system of that name, adding it only if there is none. */
#define shoal_system_ensure(world, ...) \
    shoal_system_ensure_at(world, SHOAL_SIZED(__VA_ARGS__), SHOAL_HERE)
/** Stops and destroys a system, or a group with its members. A barrier's commands are dropped. */
#define shoal_system_remove(system) shoal_system_remove_at(system, SHOAL_HERE)
/** Adds a `const shoal_query *` whose matches keep the system running, like its own. */
#define shoal_system_watch(system, ...) \
    shoal_system_watch_at(system, (__VA_ARGS__), false, SHOAL_HERE)
/** Adds a `const shoal_query *` that must match for the system to run. */
#define shoal_system_require(system, ...) \
    shoal_system_watch_at(system, (__VA_ARGS__), true, SHOAL_HERE)
/** Switches a system or a whole group on or off. */
#define shoal_system_enable(system, on) shoal_system_enable_at(system, on, SHOAL_HERE)
/** The system's described state, as `T *`. */
#define shoal_system_state(system, T) \
    SHOAL_CAST(T *, shoal_system_state_at(system, SHOAL_TYPE(T), SHOAL_HERE))
/** The system of that name, or null. */
#define shoal_system_find(world, name) shoal_system_find_at(world, name, SHOAL_HERE)
/** Calls `visit` for each system in update order, a group ahead of its members. */
#define shoal_world_each_system(world, visit, user) \
    shoal_world_each_system_at(world, visit, user, SHOAL_HERE)

SHOAL_BEGIN_C

/** See shoal_system_find(). */
SHOAL_API shoal_system *shoal_system_find_at(shoal_world *world, const char *name,
                                             const char *site);
/** The `user` that it was added with. */
SHOAL_API void *shoal_system_user(const shoal_system *system);
/** See shoal_world_each_system(). */
SHOAL_API shoal_status shoal_world_each_system_at(shoal_world *world, shoal_system_info_fn visit,
                                                  void *user, const char *site);

/** See shoal_system_add(). */
SHOAL_API shoal_system *shoal_system_add_at(shoal_world *world, const shoal_system_desc *desc,
                                            size_t desc_size, const char *site);
/** See shoal_system_ensure(). */
SHOAL_API shoal_system *shoal_system_ensure_at(shoal_world *world, const shoal_system_desc *desc,
                                               size_t desc_size, const char *site);
/** See shoal_system_remove(). */
SHOAL_API shoal_status shoal_system_remove_at(shoal_system *system, const char *site);
/** See shoal_system_watch() and shoal_system_require(). */
SHOAL_API shoal_status shoal_system_watch_at(shoal_system *system, const shoal_query *query,
                                             bool required, const char *site);
/** See shoal_system_state(). Null if the system has no state of that type. */
SHOAL_API void *shoal_system_state_at(shoal_system *system, const shoal_type *type,
                                      const char *site);
/** See shoal_system_enable(). */
SHOAL_API shoal_status shoal_system_enable_at(shoal_system *system, bool on, const char *site);

SHOAL_END_C

#endif
