// SPDX-License-Identifier: GPL-2.0
/* The events that exist, and their fields */
#include <assert.h>

#include "synth/parse.h"
#include "world.h"

#define MADE_UP 3

static struct hist_site sites[MADE_UP + 16] = {
	{ "test", "start" }, { "test", "end" }, { "test", "other" },
};

static size_t nr_sites = MADE_UP;

struct hist_site *const start = sites, *const end = sites + 1, *const other = sites + 2;

#define FIELD(member, origin, ...) \
	{ #member, { __VA_ARGS__ }, origin, offsetof(struct sample, member) }
#define NUMBER(type, member) \
	FIELD(member, HIST_FROM_RECORD, #type, HIST_NUMBER, sizeof(type), (type)~0ULL < 1)
#define STRING(member, size) FIELD(member, HIST_FROM_RECORD, "char[" #size "]", HIST_STRING, size)

static const struct hist_field sample_fields[] = {
	NUMBER(int, common_pid),
	NUMBER(u64, key), NUMBER(u64, u), NUMBER(u64, v), NUMBER(s64, s), NUMBER(s64, t),
	NUMBER(u8, byte), NUMBER(s8, tiny), NUMBER(s16, half), NUMBER(u32, word),
	STRING(comm, 16), STRING(odd, 13), STRING(wide, 256),
	FIELD(path, HIST_FROM_LOCATOR, "__data_loc char[]", HIST_STRING, HIST_MAX_STRING),
	FIELD(near, HIST_FROM_RELATIVE, "__rel_loc char[]", HIST_STRING, HIST_MAX_STRING),
	FIELD(stack, HIST_FROM_LOCATOR, "__data_loc unsigned long[]", HIST_STACK, HIST_MAX_STRING),
	FIELD(cpus, HIST_FROM_RECORD, "__data_loc cpumask_t", HIST_NUMBER, sizeof(u32)),
	FIELD(pointer, HIST_FROM_RECORD, "const char *", HIST_NUMBER, sizeof(long)),
	FIELD(triple, HIST_FROM_RECORD, "u32[3]", HIST_NUMBER, sizeof(u32[3])),
};

static struct hist_field synthetic_field(const struct synth_def_field *field)
{
	enum hist_class class = field->kind == SYNTH_NUMBER ? HIST_NUMBER :
				field->kind == SYNTH_STACK ? HIST_STACK : HIST_STRING;
	bool located = synth_is_dynamic(field);

	return (struct hist_field){
		field->name,
		{ field->type, class, located ? HIST_MAX_STRING : field->size, field->is_signed },
		located ? HIST_FROM_LOCATOR : HIST_FROM_RECORD,
		field->offset,
	};
}

int hist_site_field(struct hist_site *site, const char *name, struct hist_field *field)
{
	size_t count = site->synth ? site->synth->nr_fields : ARRAY_SIZE(sample_fields);

	for (size_t i = 0; i < count; i++) {
		struct hist_field known = site->synth ? synthetic_field(&site->synth->fields[i]) :
							sample_fields[i];

		if (!strcmp(known.name, name)) {
			*field = known;
			return strcmp(name, "triple") ? 0 : -EOPNOTSUPP;
		}
	}
	return -ENOENT;
}

bool hist_site_is(struct hist_site *site, const char *system, const char *event)
{
	return !strcmp(site->system, system) && !strcmp(site->name, event);
}

struct hist_site *hist_site_find(struct hist_site *near, const char *system, const char *event)
{
	for (size_t i = 0; i < nr_sites; i++) {
		if (hist_site_is(&sites[i], system, event))
			return &sites[i];
	}
	return NULL;
}

struct hist_instance *hist_site_instance(struct hist_site *site)
{
	return (struct hist_instance *)sites;
}

struct synth_def *hist_synth_get(const char *name)
{
	struct hist_site *site = hist_site_find(NULL, SYNTH_SYSTEM, name);

	if (!site)
		return NULL;
	site->holders++;
	return site->synth;
}

void hist_synth_put(struct synth_def *def)
{
	struct hist_site *site = hist_site_find(NULL, SYNTH_SYSTEM, def->name);

	assert(site->holders);
	site->holders--;
}

/* Adds a synthetic event, whose @definition is valid. */
struct hist_site *world_define(const char *definition)
{
	struct synth_command command;
	struct synth_def *def;

	if (nr_sites == ARRAY_SIZE(sites) || synth_parse_name(&command, definition, false) ||
	    synth_parse_fields(&command, &def))
		abort();
	sites[nr_sites] = (struct hist_site){ SYNTH_SYSTEM, def->name, def };
	return &sites[nr_sites++];
}

/* Removes all triggers and synthetic events. Nothing may be left of them. */
void world_reset(void)
{
	while (!list_empty(&hist_triggers)) {
		hist_trigger_remove(list_first_entry(&hist_triggers, struct hist_trigger, node));
		hist_free_unused();
	}
	assert(list_empty(&hist_all));
	while (nr_sites > MADE_UP) {
		nr_sites--;
		assert(!sites[nr_sites].holders);
		kfree(sites[nr_sites].synth);
	}
	assert(!shim_heap.blocks);
}
