/** @file
 * Shoal for C++17: types as template arguments, and systems from lambdas. See docs/cpp.md.
 *
 *     struct Health { int points = 100; };
 *     SHOAL_DECLARE(Health, SHOAL_I32(points));
 *
 *     shoal::world world;
 *     world.system("Heal", [](Health &health) { health.points++; });
 *
 * Each call is one of the C API, with that one's rules and reports. None throws of its own accord.
 */
#ifndef SHOAL_SHOAL_HPP
#define SHOAL_SHOAL_HPP

#if !defined(__cplusplus) || \
    (__cplusplus < 201703L && !(defined(_MSVC_LANG) && _MSVC_LANG >= 201703L))
#error "shoal.hpp needs C++17; before that, include shoal.h"
#endif

#include "shoal/cpp/world.hpp"

#endif
