/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A row as one path of frames, for folded stacks and the flame graph. The path has the row's
 * other keys, then the program's stack, then the kernel's, and last that of the waker. Each
 * stack begins with its outermost frame.
 */
#ifndef VIEW_FRAMES_H
#define VIEW_FRAMES_H

#include "view/view.h"

enum frame_kind {
	FRAME_KEY = 'a',
	FRAME_STATE,
	FRAME_USER,
	FRAME_KERNEL,
	FRAME_WAKER,
};

/*
 * Returns a line for each frame, and at least one. A line has the kind as its first character,
 * then the escaped name, and a newline. The caller frees the text.
 */
char *frames_path(const struct result *result, const struct row *row);

/* Returns how wide the row is: for a latency its time, unless --sort names another sum. */
uint64_t frames_weight(const struct view *view, const struct row *row);
unsigned int frames_unit(const struct view *view);

#endif /* VIEW_FRAMES_H */
