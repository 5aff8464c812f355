// SPDX-License-Identifier: GPL-2.0
/* Groups led by an AUX event, which belongs to another PMU, under multiplexing. */
#include <sys/mman.h>

#include "lib.h"

#define DATA_PAGES	4
#define WORD		"testaux"

struct sample {
	struct perf_event_header header;
	uint64_t size;
	char snapshot[8];
};

struct trace {
	int leader, member;
	struct perf_event_mmap_page *page;
	char *area;
};

static void map_area(struct trace *trace)
{
	trace->page = map_event(trace->leader, DATA_PAGES);
	trace->page->aux_offset = (1 + DATA_PAGES) * getpagesize();
	trace->page->aux_size = getpagesize();
	trace->area = mmap(NULL, getpagesize(), PROT_READ | PROT_WRITE, MAP_SHARED, trace->leader,
			   trace->page->aux_offset);
	expect(trace->area != MAP_FAILED);
}

/* Runs the group beside one that takes every counter, for half of 40 ticks. */
static struct trace run_trace(struct perf_event_attr member, struct target target,
			      struct perf_event_mmap_page **samples)
{
	struct perf_event_attr attr = { .type = pmu_type("testaux"), .disabled = 1 };
	struct trace trace = { .leader = open_event(attr, target, -1) };
	double shares[2];

	open_event(EVENT(), target, trace.leader);
	trace.member = open_event(member, target, trace.leader);
	*samples = map_event(trace.member, DATA_PAGES);
	map_area(&trace);
	open_group(4, target);
	enable(trace.leader);
	measure_shares((int []) { trace.leader, trace.member }, 2, spin, 40 * TICK, shares);
	disable(trace.leader);
	expect_between(shares[0], 45, 55);
	expect_between(shares[1], 45, 55);
	return trace;
}

static void samples_carry_snapshots(struct target target)
{
	struct perf_event_attr clock = {
		.type = PERF_TYPE_SOFTWARE,
		.config = PERF_COUNT_SW_CPU_CLOCK,
		.sample_period = MS,
		.sample_type = PERF_SAMPLE_AUX,
		.aux_sample_size = sizeof(WORD),
	};
	struct perf_event_mmap_page *page;
	struct sample *sample;
	size_t count;

	run_trace(clock, target, &page);
	sample = (struct sample *)((char *)page + page->data_offset);
	count = page->data_head / sizeof(*sample);
	expect_between(count, 65, 90);
	for (; count--; sample++)
		expect(sample->header.type == PERF_RECORD_SAMPLE && sample->size == 8 &&
		       !strcmp(sample->snapshot, WORD));
}

static void a_tasks_samples_carry_snapshots(void)
{
	samples_carry_snapshots(SELF);
}

static void a_cpus_samples_carry_snapshots(void)
{
	run_on(1);
	samples_carry_snapshots(CPU(1));
}

/* The test PMU warns if the member is ever added without its leader. */
static void an_aux_output_member_runs_only_with_its_leader(void)
{
	struct perf_event_mmap_page *page;
	struct trace trace = run_trace(EVENT(.aux_output = 1), CPU(0), &page);

	expect(trace.page->aux_head >= 20 * sizeof(WORD) && !strcmp(trace.area, WORD));
	enable(trace.leader);
	munmap(trace.area, getpagesize());
	munmap(trace.page, (1 + DATA_PAGES) * getpagesize());
	close(trace.leader);
	expect(in_error_state(trace.member));
}

/* The driver refuses the event until it has its area, and the core does not see that end. */
static long ms_until_traced(void (*work)(long ns), long ns)
{
	struct perf_event_attr attr = { .type = pmu_type("testaux") };
	struct trace trace = { .leader = open_event(attr, SELF, -1) };

	work(ns);
	expect(!read_event(trace.leader).running);
	map_area(&trace);
	return ms_until_running(trace.leader, work, ns);
}

static void a_busy_task_is_traced_soon_after_the_area_is_mapped(void)
{
	expect_between(ms_until_traced(spin, MS), 0, 2 * TICK_MS);
}

static void a_sleeper_is_traced_when_it_next_wakes(void)
{
	expect_between(ms_until_traced(nap, 10 * MS), 0, 12);
}

static const struct test tests[] = {
	TEST(a_tasks_samples_carry_snapshots),
	TEST(a_cpus_samples_carry_snapshots),
	TEST(an_aux_output_member_runs_only_with_its_leader),
	TEST(a_busy_task_is_traced_soon_after_the_area_is_mapped),
	TEST(a_sleeper_is_traced_when_it_next_wakes),
};

int main(void)
{
	return run_tests(tests, ARRAY_SIZE(tests));
}
