/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A flame graph has a box for each beginning that the paths of some rows have in common. It is
 * as wide as those rows weigh, and lies within the box of the frame before it.
 */
#ifndef VIEW_FLAME_H
#define VIEW_FLAME_H

#include "view/frames.h"

#define FLAME_MAX_BOXES 10000

/**
 * struct flame_box - one frame
 * @frame: its line in a path; see frames_path()
 * @start: the weight of all that lies to its left
 * @weight: its width
 * @depth: the number of frames before it
 */
struct flame_box {
	const char *frame;
	uint64_t start;
	uint64_t weight;
	size_t depth;
};

/**
 * struct flame - the graph of the rows that passed a view's filter
 * @boxes: the widest boxes, depth first
 * @nr_boxes: the number of @boxes, at most FLAME_MAX_BOXES
 * @cut: no box that is left out is wider than this. It is 0 if none is.
 * @total: the weight of all rows
 * @paths: the rows; private to flame.c
 * @nr_paths: the number of @paths
 */
struct flame {
	struct flame_box *boxes;
	size_t nr_boxes;
	uint64_t cut;
	uint64_t total;
	struct flame_path *paths;
	size_t nr_paths;
};

/* Returns false, with nothing to clear, unless the view has stacks that weigh something. */
bool flame_build(struct flame *flame, const struct view *view);
void flame_clear(struct flame *flame);

#endif /* VIEW_FLAME_H */
