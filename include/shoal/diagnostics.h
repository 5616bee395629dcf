/** @file
 * Status codes, and the messages that explain them. docs/diagnostics.md says how to fix each.
 */
#ifndef SHOAL_DIAGNOSTICS_H
#define SHOAL_DIAGNOSTICS_H

#include "shoal/base.h"

/** The result of a call. Numbers never change; codes from 100 up are warnings. */
typedef enum shoal_status {
    SHOAL_OK = 0,                      /**< Success. */
    SHOAL_ERROR_OUT_OF_MEMORY = 1,     /**< The allocator returned null. */
    SHOAL_ERROR_LIMIT = 2,             /**< Past a ::shoal_limit. */
    SHOAL_ERROR_ARGUMENT = 3,          /**< A null or malformed argument. */
    SHOAL_ERROR_WRONG_THREAD = 4,      /**< Not on the world's main thread. */
    SHOAL_ERROR_IN_JOB = 5,            /**< A call on the world from inside a job. */
    SHOAL_ERROR_ITERATING = 6,         /**< A structural change during shoal_each(). */
    SHOAL_ERROR_REENTRANT = 7,         /**< Not allowed inside the world's own callback. */
    SHOAL_ERROR_DEAD_ENTITY = 8,       /**< A null or stale handle. */
    SHOAL_ERROR_MISSING_COMPONENT = 9, /**< The entity lacks the component. */
    SHOAL_ERROR_WRONG_KIND = 10,       /**< Not an operation for this kind of component. */
    SHOAL_ERROR_MANAGED = 11,          /**< Only the library changes this component. */
    SHOAL_ERROR_BAD_TYPE = 12,         /**< A component's declaration is inconsistent. */
    SHOAL_ERROR_TYPE_CONFLICT = 13,    /**< Two layouts under one name. */
    SHOAL_ERROR_PARENT_CYCLE = 14,     /**< An entity would be its own ancestor. */
    SHOAL_ERROR_PREFAB_PARENT = 15,    /**< A prefab's parent would not be a prefab. */
    SHOAL_ERROR_PLACEHOLDER = 16,      /**< A placeholder is in the wrong buffer, or expired. */
    SHOAL_ERROR_UNDECLARED = 17,       /**< A job touched a type that its query lacks. */
    SHOAL_ERROR_READ_ONLY = 18,        /**< A write to what was declared or opened read-only. */
    SHOAL_ERROR_PARALLEL_WRITE = 19,   /**< Batches of one job could race. */
    SHOAL_ERROR_NOT_SINGLE = 20,       /**< Several entities have a singleton's component. */
    SHOAL_ERROR_STALE = 21,            /**< A writer, buffer view or job handle is out of date. */
    SHOAL_ERROR_UNKNOWN_SYSTEM = 22,   /**< A system, group or barrier was not found. */
    SHOAL_ERROR_DUPLICATE_SYSTEM = 23, /**< The name is taken. */
    SHOAL_ERROR_ORDER_CYCLE = 24,      /**< Ordering rules contradict each other. */
    SHOAL_ERROR_CORRUPT = 25,          /**< shoal_world_validate() found a broken invariant. */
    SHOAL_ERROR_FILE = 26,             /**< A file cannot be read or written. */
    SHOAL_ERROR_BAD_SCENE = 27,        /**< A scene is malformed or names what is not there. */
    SHOAL_ERROR_BAD_SAVE = 28,         /**< A save is damaged, truncated or too new. */
    SHOAL_ERROR_NO_GRAPHICS = 29,      /**< No OpenGL 3.3, or no display for a window. */
    SHOAL_ERROR_LOCAL = 30,      /**< It would cross the line between simulated and local state. */
    SHOAL_ERROR_EXCEPTION = 31,  /**< A callback threw, and the C++ header caught it. */
    SHOAL_ERROR_DESYNC = 32,     /**< A peer or a replay went another way. */
    SHOAL_ERROR_REFUSED = 33,    /**< The host did not let this peer join. */
    SHOAL_WARNING_THREADS = 100, /**< Fewer threads started than were asked for. */
    SHOAL_WARNING_IGNORED = 101, /**< Part of a scene, type or merge is not used. */
    SHOAL_WARNING_DROPPED = 102  /**< Saved data did not fit, or time was skipped. */
} shoal_status;

/** One report. Its strings last until the handler returns. */
typedef struct shoal_diagnostic {
    shoal_status code;   /**< What kind of thing happened. */
    bool warning;        /**< Whether the call succeeded all the same. */
    const char *message; /**< What happened, where, and what to do, on one line. */
    const char *system;  /**< The system at fault, or null. */
    const char *file;    /**< The caller's source file, or null. */
    int line;            /**< The line in `file`. */
    shoal_entity entity; /**< The first entity concerned, or null. */
    const char *type;    /**< The component concerned, or null. */
    uint64_t count;      /**< How many repeats this report stands for. */
} shoal_diagnostic;

/** Receives reports on the main thread, in an order that does not depend on threads.
 * It must not change the world. */
typedef void (*shoal_diagnostic_fn)(const shoal_diagnostic *diagnostic, void *user);

SHOAL_BEGIN_C

/** Returns the name of a code, such as `SHOAL_ERROR_LIMIT`, as a static string; null for an unknown
 * code. Any thread. */
SHOAL_API const char *shoal_status_name(shoal_status status);

/** Returns the code of the last error that the world delivered, which tells why a call returned
 * null. A later success does not clear it. Main thread: elsewhere it returns
 * ::SHOAL_ERROR_WRONG_THREAD, and for a null world ::SHOAL_ERROR_ARGUMENT. */
SHOAL_API shoal_status shoal_world_last_error(const shoal_world *world);

/** Sends a message of your own, formatted as by `printf`, to the world's handler, and returns
 * `code`. A null world, a null format or ::SHOAL_OK is refused with ::SHOAL_ERROR_ARGUMENT. Any
 * thread. */
SHOAL_API shoal_status shoal_report(shoal_world *world, shoal_status code, const char *format, ...)
    SHOAL_PRINTF(3, 4);

SHOAL_END_C

#endif
