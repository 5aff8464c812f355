// SPDX-License-Identifier: GPL-2.0
/*
 * A tracing PMU in the manner of Intel PT, to lead groups of testpmu's events.
 * Its trace is the word "testaux", once for each time that it was scheduled,
 * and so is the start of each snapshot. Like PT, BTS, SPE and CoreSight, it
 * refuses an event that has no AUX area yet.
 */
#include <linux/module.h>
#include <linux/perf_event.h>

static const char word[8] = "testaux";

static DEFINE_PER_CPU(struct perf_output_handle, handles);
static struct pmu testaux;

static void testaux_start(struct perf_event *event, int flags)
{
	struct perf_output_handle *handle = this_cpu_ptr(&handles);
	void *page = perf_aux_output_begin(handle, event);

	event->hw.state = page ? 0 : PERF_HES_STOPPED;
	if (page)
		memcpy(page + handle->head % PAGE_SIZE, word, sizeof(word));
}

static void testaux_stop(struct perf_event *event, int flags)
{
	if (!event->hw.state)
		perf_aux_output_end(this_cpu_ptr(&handles), sizeof(word));
	event->hw.state = PERF_HES_STOPPED;
}

static int testaux_add(struct perf_event *event, int flags)
{
	if (this_cpu_ptr(&handles)->event)
		return -EBUSY;
	event->hw.state = PERF_HES_STOPPED;
	if (!(flags & PERF_EF_START))
		return 0;
	testaux_start(event, 0);
	return event->hw.state ? -EINVAL : 0;
}

static void testaux_read(struct perf_event *event)
{
}

/* The area is one page. */
static void *testaux_setup_aux(struct perf_event *event, void **pages, int nr_pages, bool overwrite)
{
	return nr_pages == 1 ? pages[0] : NULL;
}

static void testaux_free_aux(void *page)
{
}

/*
 * A module has no way to advance @handle. It need not: the snapshot is the last
 * part of a sample, and records are aligned so that one word does not wrap.
 */
static long testaux_snapshot_aux(struct perf_event *event, struct perf_output_handle *handle,
				 unsigned long size)
{
	memcpy(handle->addr, word, sizeof(word));
	return size;
}

static int testaux_event_init(struct perf_event *event)
{
	return event->attr.type == testaux.type ? 0 : -ENOENT;
}

static struct pmu testaux = {
	.module		= THIS_MODULE,
	.task_ctx_nr	= perf_sw_context,
	.capabilities	= PERF_PMU_CAP_EXCLUSIVE | PERF_PMU_CAP_ITRACE,
	.event_init	= testaux_event_init,
	.add		= testaux_add,
	.del		= testaux_stop,
	.start		= testaux_start,
	.stop		= testaux_stop,
	.read		= testaux_read,
	.setup_aux	= testaux_setup_aux,
	.free_aux	= testaux_free_aux,
	.snapshot_aux	= testaux_snapshot_aux,
};

static int __init testaux_init(void)
{
	return perf_pmu_register(&testaux, "testaux", -1);
}

static void __exit testaux_exit(void)
{
	perf_pmu_unregister(&testaux);
}

module_init(testaux_init);
module_exit(testaux_exit);
MODULE_DESCRIPTION("A PMU with an AUX area, for testing perf's group scheduler");
MODULE_LICENSE("GPL");
