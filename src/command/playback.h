/* Playing a queue's buffers.
 *
 * Playback cuts the commands into phases, as few as it can. A phase makes all its spawns first
 * (play_spawns.c), and then plays all its other commands (play_edits.c), each half in bulk and in
 * parallel. Spawning early is invisible unless the source could have changed, so a phase ends only
 *   - before a spawn whose source an earlier command of the phase may have made or changed;
 *   - before every spawn, where the world is so full that some of them would be refused;
 *   - around a command that plays alone: one on a whole query, or one that makes a prefab.
 * Each half gets its memory before it changes anything, so playback can stop between any two.
 */
#ifndef SH_PLAYBACK_H
#define SH_PLAYBACK_H

#include "command/queue.h"

/* Waits for the producers, and plays. A barrier's buffers then leave the queue. If the queue is
 * still `playing` afterwards, memory ran out, nothing was lost, and the next call resumes. */
shoal_status sh_play(sh_command_env *env, sh_queue *queue, const char *name, sh_origin origin);

/* Reports the buffers that have lost a command, and returns the first one's status. It empties a
 * barrier's; a user's stays as it is. No producer may be running. */
shoal_status sh_drop_incomplete_buffers(sh_queue *queue, sh_origin origin);

#endif
