// SPDX-License-Identifier: GPL-2.0
/*
 * Once the paths are sorted, those that share a box are neighbours. So one pass finds all boxes,
 * and no tree is built.
 */
#include "util/util.h"
#include "view/flame.h"

struct flame_path {
	char *frames;
	uint64_t weight;
};

/* The boxes of the latest path, whose right ends are not known yet. */
struct open_boxes {
	struct flame_box *at;
	size_t nr;
	size_t room;
};

static int by_frames(const void *left, const void *right)
{
	const struct flame_path *a = left, *b = right;

	return strcmp(a->frames, b->frames);
}

static int by_place(const void *left, const void *right)
{
	const struct flame_box *a = left, *b = right;

	if (a->start != b->start)
		return a->start < b->start ? -1 : 1;
	return (a->depth > b->depth) - (a->depth < b->depth);
}

/* A box comes after the one that it lies in, so it is never kept without that. */
static int by_width(const void *left, const void *right)
{
	const struct flame_box *a = left, *b = right;

	if (a->weight != b->weight)
		return a->weight > b->weight ? -1 : 1;
	return (a->depth > b->depth) - (a->depth < b->depth) ?: by_place(a, b);
}

static void keep_widest(struct flame *flame)
{
	if (flame->nr_boxes <= FLAME_MAX_BOXES)
		return;
	qsort(flame->boxes, flame->nr_boxes, sizeof(*flame->boxes), by_width);
	flame->nr_boxes = FLAME_MAX_BOXES;
	flame->cut = flame->boxes[FLAME_MAX_BOXES].weight;
}

static void close_boxes(struct flame *flame, struct open_boxes *open, size_t depth)
{
	while (open->nr > depth) {
		struct flame_box box = open->at[--open->nr];

		box.weight = flame->total - box.start;
		if (box.weight >= flame->cut)
			flame->boxes[flame->nr_boxes++] = box;
		if (flame->nr_boxes == 2 * FLAME_MAX_BOXES)
			keep_widest(flame);
	}
}

static void add_path(struct flame *flame, struct open_boxes *open, const struct flame_path *path)
{
	size_t depth = 0;

	for (const char *frame = path->frames; *frame; depth++) {
		size_t length = strcspn(frame, "\n") + 1;

		if (depth < open->nr && strncmp(open->at[depth].frame, frame, length))
			close_boxes(flame, open, depth);
		if (depth == open->room)
			open->at = must_grow(open->at, open->room++, sizeof(*open->at));
		if (depth == open->nr)
			open->at[open->nr++] = (struct flame_box){ frame, flame->total, 0, depth };
		frame += length;
	}
	flame->total += path->weight;
}

static bool has_stack(const struct result *result)
{
	const struct row *row = result_first_row(result);

	for (size_t i = 0; row && i < result->nr_keys; i++)
		if (row->keys[i].type == CELL_STACK)
			return true;
	return false;
}

/* Fails if the weights have no sum in 64 bits. */
static bool find_paths(struct flame *flame, const struct view *view)
{
	uint64_t total = 0;

	flame->paths = must_zalloc(view->nr_kept, sizeof(*flame->paths));
	for (size_t i = 0; i < view->nr_kept; i++) {
		uint64_t weight = frames_weight(view, view->kept[i]);

		if (__builtin_add_overflow(total, weight, &total))
			return false;
		if (weight)
			flame->paths[flame->nr_paths++] = (struct flame_path){
				frames_path(view->result, view->kept[i]), weight,
			};
	}
	return total;
}

bool flame_build(struct flame *flame, const struct view *view)
{
	struct open_boxes open = {};

	*flame = (struct flame){};
	if (!view->has_shares || !has_stack(view->result) || !find_paths(flame, view)) {
		flame_clear(flame);
		return false;
	}
	qsort(flame->paths, flame->nr_paths, sizeof(*flame->paths), by_frames);
	flame->boxes = must_zalloc(2 * FLAME_MAX_BOXES, sizeof(*flame->boxes));
	for (size_t i = 0; i < flame->nr_paths; i++)
		add_path(flame, &open, &flame->paths[i]);
	close_boxes(flame, &open, 0);
	free(open.at);
	keep_widest(flame);
	qsort(flame->boxes, flame->nr_boxes, sizeof(*flame->boxes), by_place);
	return true;
}

void flame_clear(struct flame *flame)
{
	for (size_t i = 0; i < flame->nr_paths; i++)
		free(flame->paths[i].frames);
	free(flame->paths);
	free(flame->boxes);
}
