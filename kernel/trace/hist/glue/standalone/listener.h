/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A listener is something that runs for each occurrence of a site's event: a hist trigger, an
 * enable_hist or disable_hist, or the recording of a synthetic event.
 */
#ifndef _HIST_LISTENER_H
#define _HIST_LISTENER_H

#include <linux/rculist.h>

#include "../../core/hist.h"
#include "../../filter/filter.h"
#include "../common/scratch.h"
#include "site.h"

/**
 * struct hist_listener - one of a site's listeners
 * @node: its place among them
 * @filter: selects the occurrences that it gets, or is NULL
 * @trigger: the hist trigger that it runs, or NULL
 * @paused: it gets no occurrence for now
 * @is_ready: its trigger has been added completely, so enable_hist may start it
 * @act: what it does if it has no @trigger
 * @filter_text: @filter as it was written, or NULL
 */
struct hist_listener {
	struct list_head node;
	struct hist_filter *filter;
	struct hist_trigger *trigger;
	bool paused, is_ready;
	void (*act)(struct hist_listener *listener, struct hist_event *event);
	const char *filter_text;
};

/* This one is always paused. */
extern const struct hist_listener hist_no_listener;

int hist_listener_add(struct hist_site *site, struct hist_listener *listener,
		      struct hist_error *error);
void hist_listener_remove(struct hist_site *site, struct hist_listener *listener);

/* Whether any listener reads common_flags or common_preempt_count. If not, they may be 0. */
extern bool hist_context_wanted;

void hist_note_wanted_context(void);
bool hist_site_mentions(const struct hist_site *site, const char *word);
void hist_site_lose(struct hist_site *site, enum hist_loss loss, u64 count);
void hist_listener_lose(const struct hist_listener *listener, enum hist_loss loss, u64 count);

/**
 * hist_site_run - run the listeners of a site for one occurrence of its event
 * @site: the site
 * @event: has the record, and the anchor and skip for a stack. The rest is zero at first.
 *
 * The record may lie in scratch space. The synthetic events that follow from it inherit its
 * &struct hist_record_header, but for the type.
 *
 * Context: any, with preemption off.
 */
static __always_inline void hist_site_run(struct hist_site *site, struct hist_event *event)
{
	void *regs = hist_scratch_top();
	struct hist_listener *listener;

	list_for_each_entry_rcu(listener, &site->listeners, node, true) {
		/* Pairs with the release in recording.c, which alone replaces a filter. */
		const struct hist_filter *filter = READ_ONCE(listener->filter);
		const struct hist_trigger *trigger = listener->trigger;

		if (unlikely(READ_ONCE(listener->paused)) ||
		    (filter && !hist_filter_match(filter, event->record)))
			continue;
		if (unlikely(!trigger))
			listener->act(listener, event);
		else if (hist_scratch_take(regs, trigger->program.regs_bytes))
			trigger->program.run(&trigger->program, event, regs);
		else
			hist_listener_lose(listener, HIST_TOO_DEEP, 1);
	}
	hist_scratch_return(regs);
}

/* Returns whether one @program, without a filter, is all that @site has to run now. */
static __always_inline bool hist_site_sole(const struct hist_site *site,
					   const struct hist_program **program)
{
	/* Its content depends on this load. Pairs with the release in listener.c. */
	const struct hist_listener *sole = READ_ONCE(site->sole);

	if (unlikely(READ_ONCE(sole->paused)))
		return false;
	*program = &sole->trigger->program;
	return true;
}

void hist_site_run_apart(struct hist_site *site, struct hist_event *event);

/* Does what hist_site_run() does, and is quickest for a site that has a sole listener. */
static __always_inline void hist_site_run_sole(struct hist_site *site, struct hist_event *event)
{
	const struct hist_program *program;
	void *regs = hist_scratch_top();

	if (hist_site_sole(site, &program) && hist_scratch_take(regs, program->regs_bytes)) {
		program->run(program, event, regs);
		hist_scratch_return(regs);
	} else {
		hist_site_run_apart(site, event);
	}
}

#endif /* _HIST_LISTENER_H */
