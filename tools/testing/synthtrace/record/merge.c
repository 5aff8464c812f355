// SPDX-License-Identifier: GPL-2.0
/*
 * The merge, fed by a model of CPUs whose writers are delayed, interrupted and overrun.
 * Each seed makes one history; the arguments are the first seed and how many.
 */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <cmocka.h>

#include "record/io.h"
#include "record/source.h"

#define MAX_CPUS	9
#define PER_CPU		600
#define PLAIN_ID	7
#define STACKED_ID	8
#define STACK_ID	4

/* One record as a model's CPU wrote it. It can be read from @visible on. */
struct written {
	uint64_t time;
	uint64_t visible;
	uint64_t lost;
	struct {
		struct record_common common;
		uint64_t depth;
		uint64_t frame;
	} data;
};

static struct model {
	struct reader reader;
	struct written written[MAX_CPUS][PER_CPU];
	size_t nr_written[MAX_CPUS];
	size_t nr_read[MAX_CPUS];
	uint64_t now;
	uint64_t last_time;
	uint64_t events;
	uint64_t lost;
	uint64_t stacks;
} *model;

static uint64_t nr_held;

/* The events of block I/O have tests of their own. */
char *io_format(const char *system, const char *name)
{
	return NULL;
}

int io_follow(struct reader *reader)
{
	return 0;
}

void io_stop(struct reader *reader)
{
}

void io_tick(struct reader *reader)
{
}

static struct written *write_record(unsigned int cpu, uint64_t time, uint16_t type, uint8_t flags)
{
	struct written *record = &model->written[cpu][model->nr_written[cpu]++];

	*record = (struct written){ time, time, .data = { { type, flags }, 1, time } };
	model->events += type != STACK_ID;
	return record;
}

/* A stack comes a while after its event, and has that event's time as its frame. */
static uint64_t write_with_stack(unsigned int cpu, uint64_t time, bool in_interrupt)
{
	uint8_t flags = in_interrupt ? IN_HARDIRQ : 0;
	uint64_t began = time;

	write_record(cpu, time, STACKED_ID, flags);
	if (!in_interrupt && random() % 2)
		time = write_with_stack(cpu, time + 1, true);
	time += 1 + random() % 3000;
	write_record(cpu, time, STACK_ID, flags)->data.frame = began;
	return time;
}

/* What an interrupt writes on top of another writer is hidden until that has finished. */
static uint64_t write_hidden(unsigned int cpu, uint64_t time)
{
	uint64_t end = time + 2 + random() % 5000;

	write_record(cpu, time, PLAIN_ID, 0)->visible = end;
	write_record(cpu, time, PLAIN_ID, IN_HARDIRQ)->visible = end;
	return end;
}

static void write_cpu(unsigned int cpu)
{
	size_t wanted = random() % 4 ? random() % (PER_CPU - 4) : 0;

	for (uint64_t time = 1; model->nr_written[cpu] < wanted; time += 1 + random() % 400) {
		long kind = random() % 20;

		if (kind < 3) {
			time = write_with_stack(cpu, time, false);
		} else if (kind < 5) {
			time = write_hidden(cpu, time);
		} else {
			uint64_t lost = kind == 5 ? 1 + random() % 99 : 0;

			write_record(cpu, time, PLAIN_ID, 0)->lost = lost;
			model->lost += lost;
		}
	}
}

static enum supply fill(struct reader *reader, struct lane *lane)
{
	const struct written *next = &model->written[lane->cpu][model->nr_read[lane->cpu]];
	size_t left = model->nr_written[lane->cpu] - model->nr_read[lane->cpu];
	size_t most = 1 + random() % 7;
	struct batch *batch;

	if (!left || next->time > model->now)
		return SUPPLY_DRY;
	if (next->visible > model->now) {
		nr_held++;
		return SUPPLY_HELD;
	}
	batch = malloc(sizeof(*batch) + most * sizeof(struct record));
	*batch = (struct batch){ NULL, (void *)(batch + 1), (void *)(batch + 1), next->lost,
				 next->lost };
	do {
		*batch->end++ = (struct record){
			next->time, &next->data, .size = sizeof(next->data), .cpu = lane->cpu,
		};
		model->nr_read[lane->cpu]++;
		next++;
	} while (--most && --left && !next->lost && next->visible <= model->now);
	lane_add(lane, batch);
	return SUPPLY_BATCH;
}

static char *format(struct reader *reader, const char *system, const char *name)
{
	return strdup(!strcmp(name, "plain") ? "\nID: 7" :
		      !strcmp(name, "stacked") ? "\nID: 8" : "\nID: 4");
}

static void close_model(struct reader *reader)
{
	reader_free_lanes(reader);
	free(reader);
}

static const struct source source = { true, fill, format, .close = close_model };

static void hear(void *data, const struct record *record)
{
	assert_true(record->time >= model->last_time);
	assert_true(record->time <= model->now);
	model->last_time = record->time;
	model->events--;
	if (common_of(record)->type != STACKED_ID)
		return;
	assert_int_equal(record->depth, 1);
	assert_memory_equal(record->stack, &record->time, sizeof(record->time));
	model->stacks++;
}

static void hear_gap(void *data, const struct gap *gap)
{
	assert_true(gap->from >= model->last_time);
	assert_true(gap->until >= gap->from);
	model->lost -= gap->lost;
}

static uint64_t play(unsigned int seed)
{
	struct listener plain = { "", "plain", .hear = hear };
	struct listener stacked = { "", "stacked", .wants_stack = true, .hear = hear };
	unsigned int cpus = 1 + seed % MAX_CPUS;
	uint64_t stacks;

	srandom(seed);
	model = calloc(1, sizeof(*model));
	reader_init(&model->reader, &source, cpus);
	for (unsigned int cpu = 0; cpu < cpus; cpu++) {
		model->reader.lanes[cpu].cpu = cpu;
		write_cpu(cpu);
	}
	reader_set_client(&model->reader, &(struct reader_client){ .gap = hear_gap });
	assert_int_equal(reader_listen(&model->reader, &plain), 0);
	assert_int_equal(reader_listen(&model->reader, &stacked), 0);
	while (model->now < PER_CPU * 5000) {
		model->now += random() % 8000;
		reader_merge(&model->reader, model->now);
		assert_true(reader_time(&model->reader) >= model->last_time);
	}
	assert_int_equal(reader_time(&model->reader), model->now);
	assert_int_equal(model->events, 0);
	assert_int_equal(model->lost, 0);
	stacks = model->stacks;
	reader_close(&model->reader);
	return stacks;
}

static void every_record_comes_once_in_order_with_its_stack(void **seeds)
{
	const unsigned long *range = *seeds;
	uint64_t stacks = 0;

	for (unsigned long i = 0; i < range[1]; i++)
		stacks += play(range[0] + i);
	assert_true(stacks > range[1] && nr_held > range[1]);
}

int main(int argc, char **argv)
{
	unsigned long range[] = {
		argc > 2 ? strtoul(argv[1], NULL, 10) : 1,
		argc > 2 ? strtoul(argv[2], NULL, 10) : 200,
	};
	const struct CMUnitTest tests[] = {
		cmocka_unit_test_prestate(every_record_comes_once_in_order_with_its_stack, range),
	};

	cmocka_set_message_output(CM_OUTPUT_TAP);
	return cmocka_run_group_tests(tests, NULL, NULL);
}
