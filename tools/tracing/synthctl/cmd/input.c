// SPDX-License-Identifier: GPL-2.0
/* From an operand of show or diff to its results. Only an event's name leads to tracefs. */
#include <errno.h>
#include <libgen.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cmd/input.h"
#include "cmd/live.h"
#include "read/read.h"
#include "tracefs/flags.h"
#include "util/error.h"
#include "util/util.h"

#define NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-"

static bool may_be_event(const char *operand)
{
	const char *end = operand + strspn(operand, NAME_CHARACTERS);

	if (end != operand && (*end == ':' || *end == '/') && end[1])
		end += 1 + strspn(end + 1, NAME_CHARACTERS);
	return end != operand && !*end;
}

static void name_flags(struct document *doc, const char *folder)
{
	for (size_t i = 0; i < doc->nr; i++)
		result_name_flags_in(doc->results[i], folder);
}

/* hist_json has the losses, and quotes its strings. Only hist has the last error. */
static int read_folder(struct document *doc, const char *folder)
{
	autofree char *json = must_format("%s/hist_json", folder);
	autofree char *text = must_format("%s/hist", folder);
	autofree char *path = must_format("%s/format", folder), *format = read_text(path);

	if (!access(json, F_OK)) {
		if (document_salvage(doc, json))
			return -1;
		if (!doc->nr)
			document_clear(doc);
		live_check_losses(doc, format);
	}
	if (!doc->nr && document_salvage(doc, text))
		return -1;
	name_flags(doc, folder);
	return 0;
}

static int read_file(struct document *doc, const char *path)
{
	autofree char *copy = must_copy(path);
	const char *name = strrchr(path, '/') ? strrchr(path, '/') + 1 : path;

	if (document_salvage(doc, path))
		return -1;
	/* A format file is only known to be this event's under the kernel's own names. */
	if (!strcmp(name, "hist") || !strcmp(name, "hist_json") || !strcmp(name, "hist_drain"))
		name_flags(doc, dirname(copy));
	return 0;
}

static int regroup(struct result **result, const char *by)
{
	autofree char *names = must_copy(by);
	size_t keys[RESULT_MAX_KEYS], nr = 0;
	unsigned int seen = 0;
	struct result *groups;

	for (char *rest = names; rest;) {
		char *name = skip_blanks(strsep(&rest, ","));
		int key;

		trim_end(name);
		key = result_find_key(*result, name);
		if (key < 0)
			return fail("--by: there is no key '%s'", name);
		if (seen & 1U << key)
			return fail("--by: '%s' is named twice", name);
		seen |= 1U << key;
		keys[nr++] = key;
	}
	groups = result_regroup(*result, keys, nr);
	result_free(*result);
	*result = groups;
	return 0;
}

/**
 * input_read() - read what an operand names
 * @doc: filled in, with at least one result or a last error; empty after a failure
 * @args: for --by and --instance
 * @operand: a file, "-", an event's folder, or failing these an event
 *
 * Return: 0 or -1.
 */
int input_read(struct document *doc, const struct arguments *args, const char *operand)
{
	struct stat st;
	bool exists = !stat(operand, &st);
	int status;

	*doc = (struct document){};
	if (exists && S_ISDIR(st.st_mode))
		status = read_folder(doc, operand);
	else if (!exists && errno == ENOENT && strcmp(operand, "-") && may_be_event(operand))
		status = live_read(doc, args, operand);
	else
		status = read_file(doc, operand);
	if (!status && !doc->nr && !doc->error)
		status = fail("%s: there is no histogram: it is empty", operand);
	for (size_t i = 0; !status && args->by && i < doc->nr; i++)
		status = regroup(&doc->results[i], args->by);
	if (status)
		document_clear(doc);
	return status;
}
