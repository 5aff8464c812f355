// SPDX-License-Identifier: GPL-2.0
/*
 * Sizes follow the machine: its threads, and its CPUs, which tell how fast more can come.
 * The engine rounds each up to a power of two.
 */
#include <sys/param.h>
#include <sys/sysinfo.h>

#include "engine/engine.h"
#include "plan/plan.h"
#include "plan/sizes.h"

/* The size for keys of which nothing is known. */
#define AMPLE		32768

/* A table of tasks begins with this many rows for each CPU, within these bounds. */
#define ROWS_PER_CPU	1024
#define FEWEST_ROWS	4096
#define MOST_ROWS	16384

/* A store of tasks may take this much for each CPU, and at least for eight. */
#define STORE_BYTES_PER_CPU	(256 * 1024)
#define STORE_CPUS		8

/* A store has two slots for each unit of size. With its key and its time, one has five words. */
#define STORE_BYTES(words)	(2 * (5 + (words)) * sizeof(uint64_t))

/* A row takes under 1 KiB, but a drain needs a second table and a copy, and others need memory. */
#define KIB_PER_ROW	8

#define STACK_WORDS	17
#define STRING_WORDS	32

/* The room that the engine needs for a value of @field. */
unsigned int field_words(const struct field *field)
{
	if (field->kind == FIELD_STACK && !field_is_stack_id(field))
		return STACK_WORDS;
	return howmany(field->size, sizeof(uint64_t)) ?: STRING_WORDS;
}

/* For what is keyed by CPU, and so never fills. */
unsigned int size_per_cpu(void)
{
	return MAX(get_nprocs_conf(), MIN_ROWS);
}

/* The number that follows @label in a file of /proc, or 0. */
static unsigned long proc_number(const char *path, const char *label)
{
	autofree char *text = read_text(path);
	const char *found = text ? strstr(text, label) : NULL;

	return found ? strtoul(found + strlen(label), NULL, 10) : 0;
}

/* Room for every thread that there is now and for as many again, and at least @least. */
static unsigned int for_threads(unsigned int least)
{
	return MIN(MAX(2 * proc_number("/proc/loadavg", "/"), least), MAX_ROWS);
}

/*
 * For a store of starts. --size cannot make it smaller, since a start that is pushed out
 * takes its sample with it, and that may be the worst one.
 */
unsigned int size_of_store(const struct options *options)
{
	return MAX(options->size, for_threads(AMPLE));
}

/*
 * The same where about one start waits for each thread, and keeps @words besides its time.
 * A store cannot grow, so it is ample if the threads are not yet there to be counted.
 */
unsigned int size_of_task_store(const struct options *options, unsigned int words)
{
	size_t budget = (size_t)MAX(get_nprocs(), STORE_CPUS) * STORE_BYTES_PER_CPU;
	unsigned int size = AMPLE;

	if (options->command || engine->is_recorded)
		return size_of_store(options);
	while (size > FEWEST_ROWS && size * STORE_BYTES(words) > budget)
		size /= 2;
	return MAX(options->size, for_threads(size));
}

/*
 * For the table that becomes the result. If memory is short, it is better to count some
 * rows as "(other)" than to be refused the table.
 */
unsigned int size_of_result(const struct options *options)
{
	unsigned long affordable = proc_number("/proc/meminfo", "MemAvailable:") / KIB_PER_ROW;

	return options->size ?: MAX(MIN(for_threads(AMPLE), affordable), MIN_ROWS);
}

/* Room for the tasks that the CPUs can start between two drains. */
unsigned int size_for_new_tasks(void)
{
	return MIN(MAX(get_nprocs() * ROWS_PER_CPU, FEWEST_ROWS), MOST_ROWS);
}

/*
 * The size with which the result's table can begin if it has about one row for each thread.
 * A command may start all of its threads before the first drain.
 */
unsigned int size_of_task_result(const struct options *options)
{
	if (options->size || options->command || engine->is_recorded)
		return size_of_result(options);
	return MIN(for_threads(size_for_new_tasks()), size_of_result(options));
}
