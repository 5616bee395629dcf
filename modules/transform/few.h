/* The pass for when few entities have moved, which costs by what moved and not by what is there.
 *
 * A change stamp covers a whole band of rows, so each row of a changed band is checked against its
 * parent. Only under those that turn out to be wrong is the tree walked, and only wrong matrices
 * are written. All this happens on the main thread in the order of rows, so what is stamped does
 * not depend on threads.
 *
 * The work has a budget, which is a fraction of what going level by level would cost. Whatever was
 * written before it ran out bears a change stamp, so the levels can take over at any point.
 */
#ifndef SH_FEW_H
#define SH_FEW_H

#include "shoal/transform.h"

/* Brings every matrix up to date and returns true, or returns false if the levels must do it.
 * `children` is the number of enabled entities that have a parent and a matrix. */
bool sh_place_few(shoal_world *world, size_t children);

#endif
