// SPDX-License-Identifier: GPL-2.0
/*
 * Events that are made for one run: the relay of trace_marker, and the probes
 *
 *	kprobe:FUNCTION [NAME=FETCH[:TYPE]...]		kretprobe:...
 *	uprobe:FILE:FUNCTION [NAME=FETCH[:TYPE]...]	uretprobe:...
 */
#include <fcntl.h>
#include <gelf.h>
#include <inttypes.h>
#include <unistd.h>

#include "plan/plan.h"
#include "tracefs/event_filter.h"
#include "tracefs/files.h"

static const struct probe_kind {
	const char *prefix;
	bool user;
	bool on_return;
} kinds[] = {
	{ "kprobe:" },
	{ "kretprobe:", .on_return = true },
	{ "uprobe:", .user = true },
	{ "uretprobe:", .user = true, .on_return = true },
};

/* Of a symbol with several versions, programs are linked against the one not hidden. */
static bool is_old_version(Elf *elf, size_t index)
{
	Elf_Scn *section = NULL;

	while ((section = elf_nextscn(elf, section))) {
		GElf_Versym version;
		GElf_Shdr header;

		if (gelf_getshdr(section, &header) && header.sh_type == SHT_GNU_versym &&
		    gelf_getversym(elf_getdata(section, NULL), index, &version))
			return version & 0x8000;
	}
	return false;
}

/* Returns false if there is none; @names then has all the file's functions. */
static bool find_function(Elf *elf, const char *wanted, GElf_Sym *symbol, struct words *names)
{
	Elf_Scn *section = NULL;

	while ((section = elf_nextscn(elf, section))) {
		GElf_Shdr header;

		if (!gelf_getshdr(section, &header) ||
		    (header.sh_type != SHT_SYMTAB && header.sh_type != SHT_DYNSYM))
			continue;
		for (int i = 0; gelf_getsym(elf_getdata(section, NULL), i, symbol); i++) {
			const char *name = elf_strptr(elf, header.sh_link, symbol->st_name);
			int type = GELF_ST_TYPE(symbol->st_info);

			if (!name || !symbol->st_shndx ||
			    (type != STT_FUNC && type != STT_GNU_IFUNC))
				continue;
			if (!strcmp(name, wanted) &&
			    (header.sh_type == SHT_SYMTAB || !is_old_version(elf, i)))
				return true;
			words_add(names, name);
		}
	}
	return false;
}

static uint64_t function_offset(const char *path, const char *function)
{
	int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
	struct words names = {};
	GElf_Shdr section;
	GElf_Sym symbol;
	Elf *elf;

	if (fd < 0)
		die("%s: %m", path);
	elf_version(EV_CURRENT);
	elf = elf_begin(fd, ELF_C_READ_MMAP, NULL);
	if (elf_kind(elf) != ELF_K_ELF)
		die("%s is not an ELF program or library", path);
	if (!find_function(elf, function, &symbol, &names) ||
	    !gelf_getshdr(elf_getscn(elf, symbol.st_shndx), &section))
		die("%s has no function '%s'%s", path, function, words_nearest(&names, function));
	if (GELF_ST_TYPE(symbol.st_info) == STT_GNU_IFUNC)
		die("'%s' only picks an implementation at load time: probe that one", function);
	elf_end(elf);
	close(fd);
	return symbol.st_value - section.sh_addr + section.sh_offset;
}

/* FILE:FUNCTION or FILE:0xOFFSET, as the kernel takes it. */
static const char *user_place(const char *place)
{
	const char *colon = strrchr(place, ':');
	char *path;

	if (!colon)
		misuse("a uprobe needs FILE:FUNCTION, not '%s'", place);
	path = realpath(keep(strndup(place, colon - place)), NULL);
	if (!path)
		die("%.*s: %m", (int)(colon - place), place);
	if (strpbrk(keep(path), BLANKS "#"))
		die("the kernel cannot probe a path with a blank or a '#': %s", path);
	if (after(colon, ":0x"))
		return textf("%s%s", path, colon);
	return textf("%s:0x%" PRIx64, path, function_offset(path, colon + 1));
}

static struct field argument_field(const char *argument)
{
	const char *type = strrchr(argument, ':') ? strrchr(argument, ':') + 1 : "";
	struct field field = { .name = keep(strndup(argument, strcspn(argument, "="))) };
	uint64_t bits;

	if (!strchr(argument, '=') || !is_name(field.name))
		misuse("a probe's argument is NAME=FETCH[:TYPE], not '%s'", argument);
	if (strchr(type, '[')) {
		field.kind = FIELD_ARRAY;
	} else if (strstr(type, "str") || strcasestr(argument, "=$comm")) {
		field.kind = FIELD_STRING;
	} else {
		field.size = *type && parse_unsigned(type + 1, 64, &bits) ? bits / 8 : sizeof(long);
		field.is_signed = *type == 's' && strcmp(type, "symbol");
	}
	return field;
}

static struct event *plan_probe(struct plan *plan, const struct probe_kind *kind, const char *spec)
{
	struct words words = words_split(spec, BLANKS);
	struct event *event = event_new(plan->name, plan_unique(plan, "probe"));

	if (!words.nr)
		misuse("'%s' needs a function", kind->prefix);
	if (kind->user)
		words.at[0] = user_place(words.at[0]);
	if (kind->on_return && words.nr == 1)
		words_add(&words, "ret=$retval:s64");
	for (size_t i = 1; i < words.nr; i++)
		event_add_field(event, argument_field(words.at[i]));
	plan_define(plan, event, kind->on_return ? 'r' : 'p', words_join(&words, " "));
	return event;
}

/*
 * Programs write to the top instance's trace_marker, which other instances do not
 * see. They do see a synthetic event. With no timestamp in it, this trigger leaves
 * the top instance's clock and buffer alone.
 */
static struct event *plan_marker(struct plan *plan, const struct event *marker, const char *filter)
{
	struct event *event = plan_new_synthetic(plan, plan_unique(plan, "marker"));
	struct table relay = { marker, "common_cpu", .filter = filter, .size = rows_per_cpu() };
	struct words parameters = {};

	/* That instance's variables are everyone's, so this one has the run's name. */
	words_add(&relay.clauses, textf("%s=common_pid", event->name));
	words_add(&parameters, textf("$%s", event->name));
	table_emit(&relay, marker, event, &parameters);
	event_add_field(event, (struct field){ "pid", FIELD_NUMBER, 4, true });
	plan_synthetic(plan, event);
	plan_trigger(plan, "", marker, table_command(&relay));
	return event;
}

/**
 * event_or_probe() - the event that the command line names, which @plan may have to make
 * @plan: of the run
 * @spec: "EVENT [if FILTER]"
 * @filter: gets FILTER joined to it, unless the event has it built in
 *
 * Return: the event.
 */
struct event *event_or_probe(struct plan *plan, const char *spec, const char **filter)
{
	const char *condition = strstr(spec, " if ");
	struct event *event = NULL;

	if (condition) {
		spec = keep(strndup(spec, condition - spec));
		condition = filter_typed(after(condition, " if "));
	}
	for (size_t i = 0; i < countof(kinds); i++)
		if (after(spec, kinds[i].prefix))
			event = plan_probe(plan, &kinds[i], after(spec, kinds[i].prefix));
	event = event ?: event_find(spec);
	filter_check(condition, event);
	if (!strcmp(event_title(event), MARKER_EVENT))
		return plan_marker(plan, event, condition);
	*filter = filter_and(*filter, condition);
	return event;
}
