// SPDX-License-Identifier: GPL-2.0
/*
 * KUnit tests of nested ring buffer writes. A failed check allocates and
 * prints, so each test notes what it saw and checks once its writes are closed.
 */
#include <kunit/test.h>
#include <linux/irq_work.h>
#include <linux/ring_buffer.h>
#include <linux/ring_buffer_nest.h>
#include <linux/sched.h>
#include <linux/sizes.h>

#define ALL_DEPTHS	(RING_BUFFER_NEST_MAX + 1)

struct fixture {
	struct trace_buffer *buffer, *spare;
	int cpu;
	struct irq_work interrupt;
	unsigned int written_in_interrupt;
};

typedef void (*visit_fn)(struct fixture *f, void *result);

static bool open_write(struct trace_buffer *buffer, u32 mark)
{
	struct ring_buffer_event *event = ring_buffer_lock_reserve(buffer, sizeof(mark));

	if (event)
		*(u32 *)ring_buffer_event_data(event) = mark;
	return event;
}

/*
 * Opens a write at each depth from 0 to @deepest, calls @visit inside them all,
 * and closes them. Returns how many were taken.
 */
static unsigned int write_chain(struct fixture *f, unsigned int deepest, visit_fn visit,
				void *result)
{
	u64 taken = open_write(f->buffer, 0);
	unsigned int depth;

	for (depth = 1; depth <= deepest; depth++) {
		ring_buffer_nest_start(f->buffer);
		taken |= (u64)open_write(f->buffer, depth) << depth;
	}
	if (visit)
		visit(f, result);
	while (depth--) {
		if (taken & BIT_ULL(depth))
			ring_buffer_unlock_commit(f->buffer);
		if (depth)
			ring_buffer_nest_end(f->buffer);
	}
	return hweight64(taken);
}

static void expect_chain(struct kunit *test, struct fixture *f)
{
	u64 before = 0, now;

	for (u32 depth = 0; depth < ALL_DEPTHS; depth++) {
		struct ring_buffer_event *event;

		event = ring_buffer_consume(f->buffer, f->cpu, &now, NULL);
		KUNIT_ASSERT_NOT_NULL(test, event);
		KUNIT_EXPECT_EQ(test, *(u32 *)ring_buffer_event_data(event), depth);
		KUNIT_EXPECT_GE(test, now, before);
		before = now;
	}
}

static void ask_too_deep(struct fixture *f, void *result)
{
	*(bool *)result = ring_buffer_nest_too_deep();
}

static void writes_reach_the_limit(struct kunit *test)
{
	struct fixture *f = test->priv;
	bool too_deep;

	KUNIT_EXPECT_EQ(test, write_chain(f, RING_BUFFER_NEST_MAX, ask_too_deep, &too_deep),
			ALL_DEPTHS);
	KUNIT_EXPECT_FALSE(test, too_deep);
	KUNIT_EXPECT_EQ(test, ring_buffer_dropped_events_cpu(f->buffer, f->cpu), 0);
	expect_chain(test, f);
}

static void deeper_writes_are_refused_and_counted(struct kunit *test)
{
	static const unsigned int excesses[] = { 1, 40 };
	struct fixture *f = test->priv;
	unsigned long dropped = 0;
	bool too_deep;

	for (unsigned int i = 0; i < ARRAY_SIZE(excesses); i++) {
		unsigned int deepest = RING_BUFFER_NEST_MAX + excesses[i];

		KUNIT_EXPECT_EQ(test, write_chain(f, deepest, ask_too_deep, &too_deep), ALL_DEPTHS);
		KUNIT_EXPECT_TRUE(test, too_deep);
		dropped += excesses[i];
		KUNIT_EXPECT_EQ(test, ring_buffer_dropped_events_cpu(f->buffer, f->cpu), dropped);
		expect_chain(test, f);
		KUNIT_EXPECT_TRUE(test, ring_buffer_empty(f->buffer));
	}
}

static void recurse(struct fixture *f, void *result)
{
	unsigned int taken = 0;

	while (taken < 8 && open_write(f->buffer, 0))
		taken++;
	*(unsigned int *)result = taken;
	while (taken--)
		ring_buffer_unlock_commit(f->buffer);
}

/* One write is let through, as it may be an interrupt on its way in. */
static void recursion_is_caught_at_every_depth(struct kunit *test)
{
	for (unsigned int depth = 0; depth < ALL_DEPTHS; depth++) {
		unsigned int taken;

		KUNIT_EXPECT_EQ(test, write_chain(test->priv, depth, recurse, &taken), depth + 1);
		KUNIT_EXPECT_EQ_MSG(test, taken, 1, "at depth %u", depth);
	}
}

static void on_interrupt(struct irq_work *work)
{
	struct fixture *f = container_of(work, struct fixture, interrupt);

	f->written_in_interrupt = write_chain(f, RING_BUFFER_NEST_MAX, NULL, NULL);
}

static void take_interrupt(struct fixture *f, void *result)
{
	f->interrupt = IRQ_WORK_INIT_HARD(on_interrupt);
	irq_work_queue(&f->interrupt);
	while (irq_work_is_busy(&f->interrupt))
		cpu_relax();
}

static void an_interrupt_has_its_own_depth(struct kunit *test)
{
	struct fixture *f = test->priv;

	KUNIT_EXPECT_EQ(test, write_chain(f, RING_BUFFER_NEST_MAX, take_interrupt, NULL),
			ALL_DEPTHS);
	KUNIT_EXPECT_EQ(test, f->written_in_interrupt, ALL_DEPTHS);
	expect_chain(test, f);
	expect_chain(test, f);
}

static void swap_buffers(struct fixture *f, void *result)
{
	*(int *)result = ring_buffer_swap_cpu(f->buffer, f->spare, f->cpu);
}

static void a_swap_between_start_and_end_leaves_no_trace(struct kunit *test)
{
	struct fixture *f = test->priv;
	unsigned int taken;
	int err;

	ring_buffer_nest_start(f->buffer);
	swap_buffers(f, &err);
	ring_buffer_nest_end(f->buffer);
	KUNIT_ASSERT_EQ(test, err, 0);

	for (int side = 0; side < 2; side++) {
		KUNIT_EXPECT_EQ(test, write_chain(f, ALL_DEPTHS, NULL, NULL), ALL_DEPTHS);
		expect_chain(test, f);
		write_chain(f, 0, recurse, &taken);
		KUNIT_EXPECT_EQ(test, taken, 1);
		swap(f->buffer, f->spare);
	}
}

static void an_open_write_holds_off_a_swap(struct kunit *test)
{
	int err;

	write_chain(test->priv, RING_BUFFER_NEST_MAX, swap_buffers, &err);
	KUNIT_EXPECT_EQ(test, err, -EBUSY);
	swap_buffers(test->priv, &err);
	KUNIT_EXPECT_EQ(test, err, 0);
}

KUNIT_DEFINE_ACTION_WRAPPER(free_buffer, ring_buffer_free, struct trace_buffer *);

static struct trace_buffer *new_buffer(struct kunit *test)
{
	struct trace_buffer *buffer = ring_buffer_alloc(SZ_16K, RB_FL_OVERWRITE);

	KUNIT_ASSERT_NOT_NULL(test, buffer);
	KUNIT_ASSERT_EQ(test, kunit_add_action_or_reset(test, free_buffer, buffer), 0);
	return buffer;
}

/* Each test has a thread of its own, which is tied to one CPU here. */
static int set_up(struct kunit *test)
{
	struct fixture *f = kunit_kzalloc(test, sizeof(*f), GFP_KERNEL);

	KUNIT_ASSERT_NOT_NULL(test, f);
	f->buffer = new_buffer(test);
	f->spare = new_buffer(test);
	f->cpu = raw_smp_processor_id();
	test->priv = f;
	return set_cpus_allowed_ptr(current, cpumask_of(f->cpu));
}

static struct kunit_case cases[] = {
	KUNIT_CASE(writes_reach_the_limit),
	KUNIT_CASE(deeper_writes_are_refused_and_counted),
	KUNIT_CASE(recursion_is_caught_at_every_depth),
	KUNIT_CASE(an_interrupt_has_its_own_depth),
	KUNIT_CASE(a_swap_between_start_and_end_leaves_no_trace),
	KUNIT_CASE(an_open_write_holds_off_a_swap),
	{}
};

static struct kunit_suite ring_buffer_nest_suite = {
	.name		= "ring_buffer_nest",
	.init		= set_up,
	.test_cases	= cases,
};

kunit_test_suite(ring_buffer_nest_suite);
