// SPDX-License-Identifier: GPL-2.0
/* The table of engines, and which of them is used. */
#include <errno.h>

#include "engine/engine.h"
#include "tracefs/files.h"
#include "util/error.h"

/* Those that can measure, the best first. */
static const struct engine *const engines[] = { &engine_builtin, &engine_module, &engine_user };

/* Those whose triggers stay when synthctl ends. A kernel has only one of the first two. */
static const struct engine *const standing[] = { &engine_builtin, &engine_stock, &engine_module };

/* The user has named the engine, so no other may take its place. */
static bool is_demanded;

struct words engine_names(void)
{
	struct words names = {};

	for (size_t i = 0; i < countof(engines); i++)
		words_add(&names, engines[i]->name);
	return names;
}

static void use(const struct engine *chosen)
{
	if (engine != chosen && engine->close)
		engine->close();
	engine = chosen;
}

/* Takes the first that opens, from row @first on. */
static void use_best(size_t first, bool may_load)
{
	const char *complaint = NULL;

	for (size_t i = first; i < countof(engines); i++) {
		if (engines[i]->open(may_load) >= 0) {
			use(engines[i]);
			if (complaint)
				warnx("%s; using the %s engine", complaint, engine->name);
			return;
		}
		if (errno != ENOENT)
			complaint = textf("%s", last_error());
	}
	die("%s", last_error());
}

/* Chooses the engine of a measurement: the one called @name, or with NULL the best. */
void engine_choose(const char *name, bool may_load)
{
	size_t row = 0;

	tfs_require();
	is_demanded = name;
	if (!name) {
		use_best(0, may_load);
		return;
	}
	while (row + 1 < countof(engines) && strcmp(engines[row]->name, name))
		row++;
	if (engines[row]->open(may_load) < 0)
		die("--engine %s: %s", name, last_error());
	use(engines[row]);
}

/* Goes on to the next engine if the one in use cannot hear all @events, each a SYSTEM:NAME. */
void engine_choose_for(const struct words *events)
{
	for (size_t i = 0; engine->cannot_hear && i < events->nr; i++) {
		const char *reason = engine->cannot_hear(events->at[i]);
		size_t next = countof(engines);

		if (!reason)
			continue;
		while (next && engines[next - 1] != engine)
			next--;
		if (is_demanded || !next || next == countof(engines))
			die("the %s engine cannot hear %s: %s", engine->name, events->at[i],
			    reason);
		use_best(next, false);
		return;
	}
}

/* Chooses where triggers are to stay: in the engine called @name, or with NULL in tracefs. */
void engine_choose_standing(const char *name, bool may_load)
{
	tfs_require();
	if (name)
		engine_choose(name, may_load);
	else if (!engine_builtin.open(may_load))
		use(&engine_builtin);
	else if (!engine_stock.open(may_load))
		use(&engine_stock);
	else
		die("%s", last_error());
	if (!engine->triggered)
		misuse("the %s engine ends with synthctl, so no trigger can stay in it", name);
}

/**
 * engine_visit_standing() - put each engine in use, in turn, that may have triggers now
 * @name: if not NULL, only the engine of that name
 * @visit: called for each; returns 0 or -1
 * @data: for @visit
 *
 * No module is loaded for this. Afterwards the engine in use is the same as before.
 *
 * Return: 0, or -1 if a visit failed.
 */
int engine_visit_standing(const char *name, int (*visit)(void *data), void *data)
{
	const struct engine *before = engine;
	int status = 0;

	for (size_t i = 0; !status && i < countof(standing); i++) {
		bool is_open = standing[i] == before && before->close;

		if (name && strcmp(name, standing[i]->name ?: ""))
			continue;
		if (!is_open && standing[i]->open(false))
			continue;
		engine = standing[i];
		status = visit(data);
		if (!is_open && engine->close)
			engine->close();
	}
	engine = before;
	return status;
}
