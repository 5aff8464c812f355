// SPDX-License-Identifier: GPL-2.0
/* Hooks, and the way from an event to its triggers. No trigger comes or goes while one runs. */
#include <sched.h>

#include "hist/filter/filter.h"
#include "synth/record.h"
#include "world.h"

struct glue {
	bool paused;
};

/* Odd while that CPU is in an event */
static struct {
	unsigned long turns ____cacheline_aligned;
} cpus[nr_cpu_ids];

int hist_site_prepare(struct hist_trigger *trigger, struct hist_error *error)
{
	struct glue *glue = kzalloc(sizeof(*glue), GFP_KERNEL);

	if (!glue)
		return -ENOMEM;
	glue->paused = true;
	trigger->glue = glue;
	if (trigger->filter)
		trigger->test = hist_filter_create(trigger->site, trigger->filter, error);
	if (!IS_ERR(trigger->test))
		return 0;
	kfree(glue);
	return PTR_ERR(trigger->test);
}

/* The kernel allocates to enable an event, so this can fail too. */
int hist_site_attach(struct hist_trigger *trigger, struct hist_error *error)
{
	void *block = kzalloc(1, GFP_KERNEL);
	int err = block ? 0 : -ENOMEM;

	kfree(block);
	return err;
}

void hist_site_detach(struct hist_trigger *trigger)
{
	hist_site_pause(trigger, true);
}

void hist_site_release(struct hist_trigger *trigger)
{
	hist_filter_free(trigger->test);
	kfree(trigger->glue);
}

void hist_site_pause(struct hist_trigger *trigger, bool paused)
{
	WRITE_ONCE(((struct glue *)trigger->glue)->paused, paused);
}

bool hist_site_paused(const struct hist_trigger *trigger)
{
	return READ_ONCE(((struct glue *)trigger->glue)->paused);
}

void hist_sync(void)
{
	__atomic_thread_fence(__ATOMIC_SEQ_CST);
	for (unsigned int cpu = 0; cpu < nr_cpu_ids; cpu++) {
		unsigned long seen = __atomic_load_n(&cpus[cpu].turns, __ATOMIC_ACQUIRE);

		while (seen % 2 && __atomic_load_n(&cpus[cpu].turns, __ATOMIC_ACQUIRE) == seen)
			sched_yield();
	}
}

/* The registers have their exact size, for ASan to guard, and are as dirty as scratch space. */
static void run_trigger(const struct hist_program *program, struct hist_event *event)
{
	u64 regs[program->regs_bytes / sizeof(u64)];

	memset(regs, 0xa5, sizeof(regs));
	program->run(program, event, regs);
}

static void run_site(struct hist_site *site, struct hist_event *event)
{
	struct hist_trigger *trigger;

	list_for_each_entry(trigger, &hist_triggers, node) {
		if (trigger->site == site && !hist_site_paused(trigger) &&
		    (!trigger->test || hist_filter_match(trigger->test, event->record)))
			run_trigger(&trigger->program, event);
	}
}

/* Makes an event happen on this thread's CPU. */
void world_fire(struct hist_site *site, const void *record)
{
	struct hist_event event = { record };

	__atomic_add_fetch(&cpus[shim_cpu].turns, 1, __ATOMIC_SEQ_CST);
	run_site(site, &event);
	__atomic_add_fetch(&cpus[shim_cpu].turns, 1, __ATOMIC_RELEASE);
}

/* Every other event is finished as if for a trace buffer, which its triggers must not notice. */
bool hist_emit(struct hist_event *event, struct synth_def *synth, void *draft)
{
	static __thread unsigned int emitted_so_far;
	struct hist_event emitted = *event;

	if (event->links == HIST_MAX_LINKS || event->emissions == HIST_MAX_EMISSIONS)
		return false;
	if (emitted_so_far++ % 2)
		synth_finish_draft(draft, synth);
	emitted.record = draft;
	emitted.stamp = 0;
	emitted.links++;
	emitted.emissions++;
	run_site(hist_site_find(NULL, SYNTH_SYSTEM, synth->name), &emitted);
	event->emissions = emitted.emissions;
	return true;
}
