// SPDX-License-Identifier: GPL-2.0
/* Memory, time and the like, as a program with one thread in the engine has them. */
#include <unistd.h>

#include "user.h"

unsigned int hist_user_cpu, hist_user_cpus = 1;
u64 hist_user_time;

/* Nobody polls, and no event runs during a command. */
int hist_pollers;

void hist_wake_readers(void)
{
}

void hist_sync(void)
{
}

/* A large table thus takes memory only where it is used. */
void *kzalloc(size_t size, gfp_t flags)
{
	return calloc(1, size);
}

void kfree(const void *block)
{
	free((void *)block);
}

unsigned long totalram_pages(void)
{
	return sysconf(_SC_PHYS_PAGES) * (sysconf(_SC_PAGESIZE) / PAGE_SIZE);
}

long si_mem_available(void)
{
	FILE *file = fopen("/proc/meminfo", "re");
	long pages = -1;
	char line[128];

	while (file && pages < 0 && fgets(line, sizeof(line), file)) {
		size_t label = str_has_prefix(line, "MemAvailable:");

		if (label)
			pages = strtol(line + label, NULL, 10) / (PAGE_SIZE / SZ_1K);
	}
	if (file)
		fclose(file);
	return pages < 0 ? totalram_pages() : pages;
}

u64 get_random_u64(void)
{
	u64 number;

	arc4random_buf(&number, sizeof(number));
	return number;
}

u32 hist_next_stamp(void)
{
	static u32 stamp;

	return ++stamp ?: ++stamp;
}

static u64 time_of_event(void)
{
	return hist_user_time;
}

/* These clocks differ in cost and in how well CPUs agree, but a record has only one time. */
hist_clock_t hist_clock_find(const char *name, bool *in_ns)
{
	static const char *const names[] = { "global", "local", "mono", "perf" };

	*in_ns = true;
	return match_string(names, ARRAY_SIZE(names), name) < 0 ? NULL : time_of_event;
}

void hist_instance_set_clock(struct hist_instance *instance, const char *name)
{
}
