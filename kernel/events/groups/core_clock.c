// SPDX-License-Identifier: GPL-2.0
/*
 * The clocks that time cgroup events.
 *
 * A cgroup has a clock on each CPU, which runs while cpuctx->cgrp is that
 * cgroup or lies below it. A running clock is the CPU context's clock plus
 * info->timeoffset, and a stopped one is info->time. So no clock ever has to be
 * advanced, and a switch touches only those that start or stop.
 *
 * Writers hold the CPU context's lock, and have brought its time up to date.
 */

static void cgroup_clock_set(struct perf_cgroup_info *clock, u64 ctx_time, bool run)
{
	if (run)
		WRITE_ONCE(clock->timeoffset, clock->time - ctx_time);
	else
		WRITE_ONCE(clock->time, ctx_time + clock->timeoffset);
	/* Pairs with cgroup_clock_read() in an NMI on this CPU. */
	__store_release(&clock->active, run);
}

static u64 cgroup_clock_read(struct perf_event *event, u64 ctx_time)
{
	struct perf_cgroup_info *clock = per_cpu_ptr(event->cgrp->info, event->cpu);

	/* Pairs with cgroup_clock_set(). */
	if (__load_acquire(&clock->active))
		return ctx_time + READ_ONCE(clock->timeoffset);
	return READ_ONCE(clock->time);
}

/* Starts or stops the clocks of cpuctx->cgrp and those ancestors that @other lacks. */
static void cgroup_clocks_set(struct perf_cpu_context *cpuctx, int cpu,
			      struct perf_cgroup *other, bool run)
{
	struct perf_cgroup *cgroup = cpuctx->cgrp;

	lockdep_assert_held(&cpuctx->ctx.lock);

	while (cgroup && !(other && cgroup_is_within(other, cgroup))) {
		cgroup_clock_set(per_cpu_ptr(cgroup->info, cpu), cpuctx->ctx.time, run);
		cgroup = perf_group_cgroup_parent(cgroup);
	}
}

/* The CPU's first cgroup event has been enabled. */
void perf_groups_start_clocks(struct perf_cpu_context *cpuctx, int cpu)
{
	cgroup_clocks_set(cpuctx, cpu, NULL, true);
}

/* Its last is being disabled, so switches will no longer be followed. */
void perf_groups_stop_clocks(struct perf_cpu_context *cpuctx, int cpu)
{
	cgroup_clocks_set(cpuctx, cpu, NULL, false);
}

/* The event's clock, as of the last update of its context's. */
u64 perf_groups_cgroup_time(struct perf_event *event)
{
	return cgroup_clock_read(event, event->ctx->time);
}

/* The event's clock when perf_clock() gives @now. Takes no lock, for NMIs. */
u64 perf_groups_cgroup_time_now(struct perf_event *event, u64 now)
{
	struct perf_event_context *ctx = event->ctx;

	/* Pairs with the barriers in ctx_sched_in() and ctx_sched_out(). */
	if (__load_acquire(&ctx->is_active) & EVENT_TIME)
		return cgroup_clock_read(event, now + READ_ONCE(ctx->timeoffset));
	return cgroup_clock_read(event, ctx->time);
}
