// SPDX-License-Identifier: GPL-2.0
/* The trigger parser accepts any text, or refuses it with a cause and a caret inside it. */
#include <assert.h>

#include "hist/parse/syntax.h"

static void check_keys(const struct hist_syntax *syntax)
{
	assert(syntax->nr_pair_keys <= HIST_MAX_KEYS);
	assert(syntax->nr_keys >= 1);
	assert(syntax->nr_keys <= (syntax->nr_pair_keys ? HIST_MAX_ROW_KEYS : HIST_MAX_KEYS));
}

int LLVMFuzzerTestOneInput(const char *data, size_t size)
{
	struct hist_syntax syntax = {};
	struct hist_error error = {};
	struct hist_pool pool = {};
	char *text = strndup(data, size), *command;

	if (asprintf(&command, HIST_PREFIX "%s", text) < 0)
		abort();
	error.command = command;
	if (hist_parse(&syntax, &pool, &error))
		assert(error.why && error.column <= strlen(command));
	else if (syntax.key_fault.why)
		assert(syntax.key_fault.column <= strlen(command));
	else
		check_keys(&syntax);
	hist_pool_free(&pool);
	free(command);
	free(text);
	return 0;
}
