// SPDX-License-Identifier: GPL-2.0
/* libFuzzer on the search for the functions, exits and static probes that sample.cc has. */
#include <inttypes.h>

#include "program.h"
#include "system/exits.h"
#include "system/usdt.h"

#define MAX_FUNCTIONS 32

static const struct elf_file *program;
static uint64_t offsets[MAX_FUNCTIONS];
static size_t nr_offsets;

static void take_function(uint64_t offset, const char *name, void *unused)
{
	printf("function %s\n", name);
	for (size_t i = 0; i < nr_offsets; i++)
		if (offsets[i] == offset)
			return;
	if (nr_offsets < MAX_FUNCTIONS)
		offsets[nr_offsets++] = offset;
}

static void find_functions(const char *pattern)
{
	elf_functions(program, pattern, take_function, NULL);
}

static void take_exit(uint64_t offset, bool needs_return_probe, void *name)
{
	printf("exit of %s: %s\n", (char *)name, needs_return_probe ? "return probe" : "plain");
}

static void find_last_exits(const char *unused)
{
	uint64_t offset = offsets[--nr_offsets];
	const char *name = binary_function(program->binary, elf_address(program, offset));

	exits_visit(program, offset, take_exit, (void *)(name ?: "?"));
}

/* An argument becomes one word of a command to the kernel, so it must not be able to end that. */
static void find_sites(const char *name)
{
	struct usdt_site *sites;
	size_t nr = usdt_find(program, name, &sites);

	for (size_t i = 0; i < nr; i++) {
		printf("site of %s:", name);
		for (size_t j = 0; j < USDT_MAX_ARGUMENTS; j++) {
			const struct usdt_argument *argument = &sites[i].arguments[j];

			if (!argument->fetch)
				continue;
			if (strpbrk(argument->fetch, BLANKS "#:;="))
				abort();
			printf(" %s:%s", argument->fetch, argument->type);
		}
		putchar('\n');
	}
}

void examine(const struct elf_file *file, struct mapped_file *mapped)
{
	static const char *const patterns[] = { "*", "shop::price(int)", "picked", "leef" };
	static const char *const probes[] = { "sale-done", "bank:open", "open" };
	bool needs_exits = exits_are_needed(file);

	program = file;
	nr_offsets = 0;
	for (size_t i = 0; i < countof(patterns); i++)
		attempt(find_functions, patterns[i]);
	while (needs_exits && nr_offsets)
		attempt(find_last_exits, NULL);
	for (size_t i = 0; i < countof(probes); i++)
		attempt(find_sites, probes[i]);
}
