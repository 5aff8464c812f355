// SPDX-License-Identifier: GPL-2.0
/* A trace buffer has a clock of its own, whose reading only its statistics tell. */
#include "engine/engine.h"
#include "run/clock.h"
#include "run/wall_clock.h"
#include "tracefs/files.h"

#define READING "now ts:"

/* Falls back on the clock that is nearest to it. */
static uint64_t read_trace_clock(const char *path)
{
	long double seconds;
	const char *reading;

	autofree char *stats = read_text(path);

	reading = stats ? strstr(stats, READING) : NULL;

	if (!reading || !decimal_parse(skip_blanks(reading + strlen(READING)), &seconds))
		return clock_ns(CLOCK_MONOTONIC);
	return seconds * NS_PER_SECOND;
}

uint64_t wall_clock_offset(const char *folder)
{
	autofree char *path = must_format("%s/%sper_cpu/cpu0/stats", tfs_top(), folder);
	uint64_t quickest = UINT64_MAX, offset = 0;

	/* We may lose the CPU between the two clocks. */
	for (int try = 0; try < 3; try++) {
		uint64_t before = clock_ns(CLOCK_REALTIME);
		uint64_t own = engine_is_inside() ? now() : read_trace_clock(path);
		uint64_t took = clock_ns(CLOCK_REALTIME) - before;

		if (took < quickest) {
			quickest = took;
			offset = before + took / 2 - own;
		}
	}
	return offset;
}

char *wall_clock_text(uint64_t ns)
{
	time_t seconds = ns / NS_PER_SECOND;
	char text[32] = "";
	struct tm tm;

	if (localtime_r(&seconds, &tm))
		strftime(text, sizeof(text), "%F %T", &tm);
	return must_format("%s.%06llu", text, ns % NS_PER_SECOND / 1000);
}
