// SPDX-License-Identifier: GPL-2.0
/*
 * Some clones are freed without ever being submitted, and no tracepoint tells of that. So a
 * clone does not get an entry of its own at once, but a link to the entry of the bio that it
 * descends from. The link holds nothing, and is void once that bio has ended.
 */
#include <linux/vmalloc.h>

#include "../common/bare_lock.h"
#include "clones.h"

struct hist_link_set *hist_link_sets;

/* Drops the void links on its way. */
static struct hist_link *find_link(struct hist_link_set *set, const struct bio *clone)
{
	for (unsigned int i = 0; i < set->count;) {
		struct hist_link *link = &set->links[i];

		if (!hist_io_ref_holds(link->origin)) {
			*link = set->links[--set->count];
			continue;
		}
		if (link->clone == clone)
			return link;
		i++;
	}
	return NULL;
}

static struct hist_io_ref origin_of(const struct bio *clone, bool take)
{
	struct hist_link_set *set = hist_link_set_of(clone);
	struct hist_io_ref origin = {};
	struct hist_link *link;

	if (!hist_may_have_link(clone))
		return origin;
	guard(hist_bare)(&set->lock);
	link = find_link(set, clone);
	if (link) {
		origin = link->origin;
		if (take)
			*link = set->links[--set->count];
	}
	return origin;
}

/* A void @origin replaces the link that an earlier clone at this address may have left. */
static bool set_link(const struct bio *clone, struct hist_io_ref origin)
{
	struct hist_link_set *set = hist_link_set_of(clone);
	struct hist_link *link;

	guard(hist_bare)(&set->lock);
	link = find_link(set, clone);
	if (!link && set->count < HIST_SET_LINKS)
		link = &set->links[set->count++];
	if (link)
		*link = (struct hist_link){ clone, origin };
	return link || !origin.entry;
}

/**
 * hist_clone_note - remember that a bio does the work of another
 * @clone: has not been submitted
 * @source: the other bio, which may itself be a clone that is never submitted
 */
void hist_clone_note(const struct bio *clone, const struct bio *source)
{
	struct hist_io_entry *entry = hist_io_find(source, HIST_IO_OWNER);

	if (!set_link(clone, entry ? hist_io_ref_to(entry) : origin_of(source, false)))
		hist_io_lose_issue();
}

/**
 * hist_clone_take - look up a clone's link, and drop it
 * @clone: any bio
 *
 * Return: the entry of the bio that it descends from, which is NULL if there is none.
 */
struct hist_io_ref hist_clone_take(const struct bio *clone)
{
	return origin_of(clone, true);
}

int hist_clones_create(void)
{
	hist_link_sets = vzalloc(sizeof(*hist_link_sets) << HIST_LINK_SET_BITS);
	if (!hist_link_sets)
		return -ENOMEM;
	for (unsigned int i = 0; i < BIT(HIST_LINK_SET_BITS); i++)
		hist_link_sets[i].lock = (arch_spinlock_t)__ARCH_SPIN_LOCK_UNLOCKED;
	return 0;
}

void hist_clones_destroy(void)
{
	vfree(hist_link_sets);
}
