// SPDX-License-Identifier: GPL-2.0
/* A table of the kernel's symbols by address, and an index of it by name. */
#include "system/symbols.h"
#include "util/util.h"

/* A greater distance to the next symbol is the hole after the kernel or after a module. */
#define MAX_SIZE (16 << 20)

static char *(*read_other)(void);
static char *text;
static struct symbol *symbols;
static const struct symbol **by_name;
static size_t nr_symbols;

/* A line is "ADDRESS TYPE NAME", and may go on with a tab and "[MODULE]". */
static void add_line(char *line)
{
	uint64_t address = strtoull(line, &line, 16);
	struct symbol symbol = { address };

	if (!address || line[0] != ' ' || !line[1] || line[2] != ' ' || strchr("aA", line[1]))
		return;
	symbol.is_function = strchr("tT", line[1]);
	line += 3;
	symbol.name = strsep(&line, "\t");
	symbol.module = line;
	symbols = must_grow(symbols, nr_symbols, sizeof(symbol));
	symbols[nr_symbols++] = symbol;
}

/* Among the names of one address the kernel prints the first that it lists. */
static int compare_addresses(const void *left, const void *right)
{
	const struct symbol *a = left, *b = right;

	return (a->address > b->address) - (a->address < b->address) ?:
	       (a->name > b->name) - (a->name < b->name);
}

static void parse(char *kallsyms)
{
	uint64_t next = 0, size;

	text = kallsyms;
	for (char *line; (line = strsep(&kallsyms, "\n"));)
		add_line(line);
	if (nr_symbols)
		qsort(symbols, nr_symbols, sizeof(*symbols), compare_addresses);
	for (size_t i = nr_symbols; i--;) {
		if (i + 1 < nr_symbols && symbols[i + 1].address != symbols[i].address)
			next = symbols[i + 1].address;
		size = next - symbols[i].address;
		symbols[i].size = size < MAX_SIZE ? size : 1;
	}
}

void symbols_use(char *(*read)(void))
{
	read_other = read;
}

static void load(void)
{
	if (!text)
		parse(read_other ? read_other() : read_text("/proc/kallsyms") ?: must_copy(""));
}

const struct symbol *symbol_at(uint64_t address)
{
	size_t low = 0, high;

	load();
	for (high = nr_symbols; low < high;) {
		size_t middle = (low + high) / 2;

		if (symbols[middle].address + symbols[middle].size <= address)
			low = middle + 1;
		else
			high = middle;
	}
	return low < nr_symbols && symbols[low].address <= address ? &symbols[low] : NULL;
}

static int compare_names(const void *left, const void *right)
{
	const struct symbol *const *a = left, *const *b = right;

	return strcmp((*a)->name, (*b)->name);
}

static void index_names(void)
{
	by_name = must_zalloc(nr_symbols, sizeof(const struct symbol *));
	for (size_t i = 0; i < nr_symbols; i++)
		by_name[i] = &symbols[i];
	qsort(by_name, nr_symbols, sizeof(const struct symbol *), compare_names);
}

const struct symbol *symbol_named(const char *name, uint32_t size)
{
	const struct symbol wanted = { .name = name }, *key = &wanted, **at;

	load();
	if (!by_name)
		index_names();
	at = bsearch(&key, by_name, nr_symbols, sizeof(const struct symbol *), compare_names);
	if (!at)
		return NULL;
	while (at > by_name && !compare_names(at - 1, &key))
		at--;
	for (size_t i = at - by_name; i < nr_symbols && !compare_names(&by_name[i], &key); i++)
		if (by_name[i]->size == size)
			return by_name[i];
	return *at;
}

void symbols_visit_functions(name_visitor visit, void *data)
{
	load();
	for (size_t i = 0; i < nr_symbols; i++)
		if (symbols[i].is_function)
			visit(symbols[i].address, symbols[i].name, data);
}
