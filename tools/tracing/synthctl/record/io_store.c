// SPDX-License-Identifier: GPL-2.0
/* Keeping block I/O in order of position, and finding the one that an event is about. */
#include <search.h>

#include "record/io_store.h"
#include "util/util.h"

/* A search looks at this many that end at or after the sector that it wants. */
#define MAX_CANDIDATES 16

/* A key for tfind() that matches nothing, but notes the least entry above it on the way down. */
struct bound {
	struct io_pending key;
	struct io_pending *above;
};

static int order(uint64_t left, uint64_t right)
{
	return (left > right) - (left < right);
}

static int compare(const void *left, const void *right)
{
	const struct io_pending *a = left, *b = right;

	return order(a->stage, b->stage) ?: order(a->at.dev, b->at.dev) ?:
	       order(a->at.op, b->at.op) ?: order(a->at.end, b->at.end) ?: order(a->id, b->id);
}

static int compare_bound(const void *left, const void *right)
{
	struct bound *bound = (struct bound *)left;

	if (compare(&bound->key, right) >= 0)
		return 1;
	bound->above = (struct io_pending *)right;
	return -1;
}

void io_store_init(struct io_store *store)
{
	*store = (struct io_store){};
	TAILQ_INIT(&store->by_age);
	TAILQ_INIT(&store->unreported);
}

struct io_pending *io_store_add(struct io_store *store, enum io_stage stage, struct io_position at)
{
	struct io_pending *io = must(malloc(sizeof(*io)));

	*io = (struct io_pending){ stage, at, ++store->last_id, { -1, { -1 } }, at };
	TAILQ_INIT(&io->parts);
	must(tsearch(io, &store->tree, compare));
	TAILQ_INSERT_TAIL(&store->by_age, io, by_age);
	store->nr++;
	return io;
}

void io_store_move(struct io_store *store, struct io_pending *io, enum io_stage stage,
		   struct io_position at)
{
	tdelete(io, &store->tree, compare);
	io->stage = stage;
	io->at = at;
	must(tsearch(io, &store->tree, compare));
}

void io_store_remove(struct io_store *store, struct io_pending *io)
{
	while (!TAILQ_EMPTY(&io->parts))
		io_store_set_whole(TAILQ_FIRST(&io->parts), NULL);
	io_store_set_whole(io, NULL);
	io_store_set_waiting(io, NULL);
	io_store_set_unreported(store, io, false);
	tdelete(io, &store->tree, compare);
	TAILQ_REMOVE(&store->by_age, io, by_age);
	store->nr--;
	free(io);
}

void io_store_set_whole(struct io_pending *part, struct io_pending *whole)
{
	if (part->whole)
		TAILQ_REMOVE(&part->whole->parts, part, sibling);
	part->whole = whole;
	if (whole)
		TAILQ_INSERT_TAIL(&whole->parts, part, sibling);
}

/* Puts @io in the list of those that wait for a flush, or with NULL takes it out. */
void io_store_set_waiting(struct io_pending *io, struct io_list *waiters)
{
	if (io->waiters)
		TAILQ_REMOVE(io->waiters, io, waiting);
	io->waiters = waiters;
	io->has_flush = false;
	if (waiters)
		TAILQ_INSERT_TAIL(waiters, io, waiting);
}

void io_store_set_unreported(struct io_store *store, struct io_pending *io, bool is_unreported)
{
	if (io->is_unreported)
		TAILQ_REMOVE(&store->unreported, io, unreported);
	io->is_unreported = is_unreported;
	if (is_unreported)
		TAILQ_INSERT_TAIL(&store->unreported, io, unreported);
}

static struct io_pending *above(struct io_store *store, enum io_stage stage, struct io_position at,
				uint64_t id)
{
	struct bound bound;

	bound.key.stage = stage;
	bound.key.at = at;
	bound.key.id = id;
	bound.above = NULL;
	tfind(&bound, &store->tree, compare_bound);
	return bound.above && bound.above->stage == stage && bound.above->at.dev == at.dev &&
	       bound.above->at.op == at.op ? bound.above : NULL;
}

/* The oldest of those with the least end that is not below that of @from, or NULL. */
struct io_pending *io_store_next(struct io_store *store, enum io_stage stage,
				 struct io_position from)
{
	return above(store, stage, from, 0);
}

/**
 * io_store_find() - the I/O that has a sector
 * @store: where to look
 * @stage: how far it has got
 * @at: its device and direction, and its first sector. If it is empty, so is the I/O.
 * @pid: its likely owner, or -1
 *
 * Of several, one that begins at that sector is best, then one that also ends where @at
 * does, then one of @pid, and then the oldest.
 *
 * Return: the I/O, or NULL.
 */
struct io_pending *io_store_find(struct io_store *store, enum io_stage stage,
				 struct io_position at, int pid)
{
	struct io_position from = { at.dev, at.op, .end = at.sector + (at.end > at.sector) };
	struct io_pending *best = NULL, *io = above(store, stage, from, 0);
	int best_fit = -1;

	for (int i = 0; io && i < MAX_CANDIDATES; i++, io = above(store, stage, io->at, io->id)) {
		int fit = 4 * (io->at.sector == at.sector) + 2 * (io->at.end == at.end) +
			  (pid < 0 || io->owner.pid == pid);

		if (io->at.sector > at.sector && best)
			break;
		if (io->at.sector > at.sector || fit <= best_fit)
			continue;
		best = io;
		best_fit = fit;
		if (fit == 7)
			break;
	}
	return best;
}
