// SPDX-License-Identifier: GPL-2.0
/*
 * libFuzzer on perf-PID.map. A file that is read while it grows must give the same names as one
 * that is read at once. jit_map.c is included so that a map can lie in the working folder, and be
 * freed.
 */
#include "lifetime.h"
#include "system/jit_map.c" /* NOLINT(bugprone-suspicious-include) */

#define ADDRESS		0x1010
#define MIN_PIECE	29
#define MAX_PIECES	2000

/* Asks for the name at ADDRESS after each @step bytes, and returns a copy of the last answer. */
static char *name_after(const uint8_t *data, size_t size, size_t step)
{
	struct jit_map map = { 1, 1, open(".", O_PATH), geteuid() };
	int fd = open("perf-1.map", O_WRONLY | O_CREAT | O_TRUNC, 0600);
	const char *name = NULL;
	char *copy;

	must(tsearch(&map, &maps, compare_pids));
	for (size_t at = 0; at < size; at += step) {
		if (write(fd, data + at, step < size - at ? step : size - at) < 0)
			err(1, "perf-1.map");
		name = jit_map_name(map.pid, ADDRESS);
	}
	copy = must_copy(name ?: "");
	tdelete(&map, &maps, compare_pids);
	while (map.nr)
		free(map.functions[--map.nr].name);
	free(map.functions);
	unlink("perf-1.map");
	close(map.folder);
	close(fd);
	return copy;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	autofree char *whole = name_after(data, size, size);
	autofree char *grown = name_after(data, size, size / MAX_PIECES + MIN_PIECE);

	if (strcmp(whole, grown))
		abort();
	printf("name %s\n", whole);
	return 0;
}
