// SPDX-License-Identifier: GPL-2.0
/* From the names and patterns of functions, and from the names of static probes, to places. */
#include <fnmatch.h>
#include <inttypes.h>
#include <unistd.h>

#include "plan/places.h"
#include "system/library.h"
#include "system/symbol_name.h"
#include "system/symbols.h"
#include "system/usdt.h"
#include "tracefs/files.h"

/**
 * struct search - the state of a visit to the functions
 * @places: what has been found
 * @pattern: what is sought now
 * @file: the program, or NULL
 * @first: the index of the first of @places that is in that file
 * @others: the kernel's functions that @pattern does not match
 */
struct search {
	struct places *places;
	const char *pattern;
	const struct elf_file *file;
	size_t first;
	struct words others;
};

static struct search new_search(bool in_program)
{
	struct places *places = until_exit(calloc(1, sizeof(*places)));

	places->in_program = in_program;
	places->word_size = sizeof(long);
	return (struct search){ places };
}

/* Returns the copy of @place, which lasts until the next call. */
struct place *places_append(struct places *places, struct place place)
{
	places->at = must_grow(places->at, places->nr, sizeof(place));
	places->at[places->nr] = place;
	return &places->at[places->nr++];
}

static struct place *add_place(struct search *search, uint64_t id, const char *name, const char *at)
{
	struct place found = { at, name, id, search->file };
	struct places *places = search->places;

	for (size_t i = search->first; id && i < places->nr; i++) {
		if (places->at[i].id != id)
			continue;
		if (symbol_name_compare(name, places->at[i].name) < 0)
			places->at[i] = found;
		return &places->at[i];
	}
	if (places->nr == MAX_PLACES)
		die("'%s' matches too many functions: the limit is %d", search->pattern,
		    MAX_PLACES);
	return places_append(places, found);
}

/* Cuts a list at its commas, but not at those among the parameters of a C++ function. */
static struct words split_names(const char *list)
{
	struct words names = {};
	int depth = 0;

	for (const char *start = list, *at = list;; at++) {
		depth += (*at == '(' || *at == '<') - (*at == ')' || *at == '>');
		if (*at && (*at != ',' || depth > 0))
			continue;
		start = skip_blanks(start);
		if (at == start)
			misuse("the name of a function is missing in '%s'", list);
		words_add(&names, textf("%.*s", (int)(at - start), start));
		if (!*at)
			return names;
		start = at + 1;
	}
}

static uint64_t address_of(const char *name)
{
	const struct symbol *symbol = symbol_named(name, 0);

	return symbol ? symbol->address : 0;
}

bool kernel_has_function(const char *name)
{
	return address_of(name);
}

/* These are symbols in the kernel's code that nobody calls, or not after the boot. */
static bool is_uncalled(uint64_t address, const char *name)
{
	return strstr(name, ".cold") || skip_prefix(name, "__pfx_") ||
	       skip_prefix(name, "__cfi_") || skip_prefix(name, "__SCT__") || *name == '$' ||
	       (address >= address_of("_sinittext") && address < address_of("_einittext"));
}

static void consider_symbol(uint64_t address, const char *name, void *data)
{
	struct search *search = data;

	if (fnmatch(search->pattern, name, 0))
		words_add(&search->others, name);
	else if (!has_wildcard(search->pattern) || !is_uncalled(address, name))
		add_place(search, address, name, name);
}

/* The kernel refuses a probe in a function that it cannot trace, so a pattern passes those by. */
static void drop_untraceable(struct places *places, size_t first)
{
	autofree char *text = tfs_read("available_filter_functions");
	size_t kept = first;

	for (size_t i = first; text && i < places->nr; i++) {
		const char *name = places->at[i].name, *line = text;

		while ((line = strstr(line, name)) &&
		       ((line > text && line[-1] != '\n') || !strchr("\n ", line[strlen(name)])))
			line++;
		if (line)
			places->at[kept++] = places->at[i];
	}
	if (text)
		places->nr = kept;
}

static void refuse_unknown(const struct search *search)
{
	const char *copy = words_after(&search->others, textf("%s.", search->pattern));

	if (has_wildcard(search->pattern))
		die("no function of the kernel that can be probed matches '%s'", search->pattern);
	die("the kernel has no function '%s'%s", search->pattern,
	    copy ? textf("; the compiler has made %s.%s of it", search->pattern, copy) :
		   words_nearest(&search->others, search->pattern));
}

static void find_in_kernel(struct search *search)
{
	const char *pattern = search->pattern;
	struct places *places = search->places;
	size_t first = places->nr;

	/* The kernel itself must find an address, an offset or a function of a named module. */
	if (strpbrk(pattern, "+:") || skip_prefix(pattern, "0x") || !address_of("_stext")) {
		add_place(search, 0, pattern, pattern);
		return;
	}
	search->others = (struct words){};
	symbols_visit_functions(consider_symbol, search);
	if (has_wildcard(pattern))
		drop_untraceable(places, first);
	for (size_t i = 0; i < places->nr; i++)
		if (!fnmatch(pattern, places->at[i].name, 0))
			return;
	if (places->nr == first)
		refuse_unknown(search);
}

/*
 * The kernel refuses a name that several functions have, or takes just one of them. Only an
 * address that is given by a symbol may have $argN, so use _stext where that reaches.
 */
static void tell_namesakes_apart(struct places *places)
{
	uint64_t text = address_of("_stext");

	for (struct place *place = places->at; place < places->at + places->nr; place++) {
		size_t namesakes = 0;

		for (size_t i = 0; place->id && i < places->nr; i++)
			namesakes += !strcmp(place->name, places->at[i].name);
		if (namesakes > 1)
			place->at = text && place->id - text <= INT32_MAX ?
				    textf("_stext+%" PRIu64, place->id - text) :
				    textf("0x%" PRIx64, place->id);
	}
}

/* @list has names and patterns of the kernel's functions, with commas between them. */
struct places *kernel_places(const char *list, const struct words *unused)
{
	struct words patterns = split_names(list);
	struct search search = new_search(false);

	for (size_t i = 0; i < patterns.nr; i++) {
		search.pattern = patterns.at[i];
		find_in_kernel(&search);
	}
	tell_namesakes_apart(search.places);
	return search.places;
}

/* Both a path and a C++ name can have colons. Returns the files, and sets @rest. */
static struct words split_file(const char *operand, const struct words *pids, const char **rest)
{
	const char *first = strchr(operand, ':'), *colon = first;

	if (!first || first == operand)
		misuse("a probe in a program needs FILE:NAME, not '%s'", operand);
	while (colon && access(textf("%.*s", (int)(colon - operand), operand), F_OK))
		colon = strchr(colon + 1, ':');
	colon = colon ?: first;
	*rest = colon + 1;
	return files_called(textf("%.*s", (int)(colon - operand), operand), pids);
}

static void enter_file(struct search *search, const char *path)
{
	struct elf_file *file = until_exit(malloc(sizeof(*file)));
	struct places *places = search->places;

	if (strpbrk(path, BLANKS "#"))
		die("the kernel cannot probe a path with a blank or a '#': %s", path);
	*file = elf_open(path);
	places->word_size = places->nr && places->word_size != file->word_size ? 0 :
										 file->word_size;
	if (file->is_go)
		places->go_file = path;
	search->file = file;
	search->first = places->nr;
}

static void add_function(uint64_t offset, const char *name, void *data)
{
	struct search *search = data;

	add_place(search, offset, name, textf("%s:0x%" PRIx64, search->file->path, offset));
}

/* @operand is FILE:LIST, where the list has names, patterns and offsets that start with "0x". */
struct places *user_places(const char *operand, const struct words *pids)
{
	struct search search = new_search(true);
	const char *list;
	struct words paths = split_file(operand, pids, &list), patterns = split_names(list);

	for (size_t p = 0; p < paths.nr; p++) {
		enter_file(&search, paths.at[p]);
		for (size_t i = 0; i < patterns.nr; i++) {
			search.pattern = patterns.at[i];
			if (skip_prefix(search.pattern, "0x"))
				add_place(&search, strtoull(search.pattern, NULL, 16),
					  search.pattern,
					  textf("%s:%s", paths.at[p], search.pattern));
			else
				elf_functions(search.file, search.pattern, add_function, &search);
		}
	}
	return search.places;
}

static void add_site(struct search *search, const struct usdt_site *site)
{
	const char *semaphore = site->semaphore ? textf("(0x%" PRIx64 ")", site->semaphore) : "";
	const char *at = textf("%s:0x%" PRIx64 "%s", search->file->path, site->offset, semaphore);
	struct place *place = add_place(search, site->offset, search->pattern, at);

	for (size_t i = 0; i < USDT_MAX_ARGUMENTS; i++)
		if (site->arguments[i].fetch)
			words_add(&place->arguments,
				  textf("arg%zu=%s:%s", i + 1, site->arguments[i].fetch,
					site->arguments[i].type));
}

/* @operand is FILE:NAME or FILE:PROVIDER:NAME. */
struct places *usdt_places(const char *operand, const struct words *pids)
{
	struct search search = new_search(true);
	struct words paths = split_file(operand, pids, &search.pattern);

	for (size_t p = 0; p < paths.nr; p++) {
		struct usdt_site *sites;
		size_t nr;

		enter_file(&search, paths.at[p]);
		nr = usdt_find(search.file, search.pattern, &sites);
		for (size_t i = 0; i < nr; i++)
			add_site(&search, &sites[i]);
	}
	return search.places;
}
