/* A line on the terminal that says what a command is at, once it has taken a second.
 *
 * A thread of its own draws it, so that it also shows during a long load, frame or save.
 */
#ifndef SH_PROGRESS_H
#define SH_PROGRESS_H

#include <stdint.h>

/* Every function takes null, and then does nothing. */
typedef struct progress_line progress_line;

/* Null if standard error is no terminal, or there is no thread or memory for it. */
progress_line *sh_progress_open(void);
void sh_progress_close(progress_line *line);

/* Begins a stage that has `frames` frames, or zero if they are not known. `stage` is copied. */
void sh_progress_begin(progress_line *line, const char *stage, uint64_t frames);
void sh_progress_count(progress_line *line, uint64_t frames_done);
/* Takes the line away until the next stage. Call it before printing. */
void sh_progress_hide(progress_line *line);

#endif
